package io.berth.itest.bundles;

import io.berth.api.BackendProvider;
import io.berth.api.Lease;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;

/** Takes a lease and never closes it. */
@Component(immediate = true)
public final class LeaseHolder implements IntSupplier {
    interface Answers {
        int answer();
    }

    private final Answers answers;
    private final Consumer<String> journal;

    @Activate
    public LeaseHolder(
            @Reference(target = "(name=demo)") BackendProvider provider, @Reference Consumer<String> journal) {
        this.journal = journal;
        Lease lease = provider.acquire();
        answers = lease.bind(Answers.class);
        lease.onClose(() -> journal.accept("cleaned up with " + answers.answer()));
    }

    @Override
    public int getAsInt() {
        return answers.answer();
    }

    @Deactivate
    void deactivate() {
        journal.accept("deactivated with " + answers.answer());
    }
}
