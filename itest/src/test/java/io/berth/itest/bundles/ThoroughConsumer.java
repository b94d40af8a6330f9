package io.berth.itest.bundles;

import io.berth.api.BackendProvider;
import io.berth.api.Lease;
import io.berth.api.bind.Retained;
import java.util.function.IntSupplier;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** Hands Berth its own types in each way that could keep them, and leaves all tidying to Berth. */
@Component(immediate = true)
public final class ThoroughConsumer implements IntSupplier {
    record Pair(int first, int second) {}

    interface Step {
        int apply(int value);
    }

    interface Plain {
        int answer();

        int apply_step(Step step, int value);

        Pair flip(Pair pair);
    }

    interface Listening {
        void keep_step(@Retained Step step);

        int apply_kept_in_thread(int value);
    }

    private final Plain plain;
    private final Listening listening;

    @Activate
    public ThoroughConsumer(@Reference(target = "(name=demo)") BackendProvider provider) {
        plain = provider.bind(Plain.class);
        provider.prepare(next -> next.bind(Plain.class).answer());
        Lease lease = provider.acquire();
        listening = lease.bind(Listening.class);
        listening.keep_step(value -> value + 1);
    }

    /** Returns ten times the library's answer, and one more. */
    @Override
    public int getAsInt() {
        Pair flipped = plain.flip(new Pair(plain.answer(), 10));
        int product = plain.apply_step(value -> value * flipped.first(), flipped.second());
        return listening.apply_kept_in_thread(product);
    }
}
