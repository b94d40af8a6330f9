package io.berth.itest.bundles;

import io.berth.api.BackendProvider;
import io.berth.api.annotation.ProvideBackend;
import java.util.function.Consumer;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** Declares a backend at a version of its own, and uses it. */
@Component
@ProvideBackend(name = "demo", version = "3.1")
public final class OwnConsumer {
    private interface Answers {
        int answer();
    }

    @Activate
    public OwnConsumer(
            @Reference(target = "(name=demo)") BackendProvider provider, @Reference Consumer<String> journal) {
        journal.accept("activated with " + provider.bind(Answers.class).answer());
    }
}
