package io.berth.itest.bundles;

import io.berth.api.BackendProvider;
import io.berth.api.annotation.RequireBackend;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** Takes only 1.x, in its requirement and in its reference. */
@Component(immediate = true)
@RequireBackend(name = "demo", version = "1")
public final class RangedConsumer implements LongSupplier {
    private interface Answers {
        int answer();
    }

    private final Answers answers;

    @Activate
    public RangedConsumer(
            @Reference(target = "(&(name=demo)(version>=1)(!(version>=2)))") BackendProvider provider,
            @Reference Consumer<String> journal) {
        answers = provider.bind(Answers.class);
        journal.accept("ranged activated with " + answers.answer());
    }

    @Override
    public long getAsLong() {
        return answers.answer();
    }
}
