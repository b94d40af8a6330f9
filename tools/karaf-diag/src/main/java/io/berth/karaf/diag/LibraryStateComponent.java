package io.berth.karaf.diag;

import io.berth.api.BackendRuntime;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.karaf.bundle.core.BundleStateService;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.ServiceRegistration;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;

/**
 * Keeps {@link LibraryState} registered after every other source of bundles' states. Karaf believes the one that came last,
 * so a bundle whose components are active would otherwise hide its failed library.
 */
@Component(service = {})
public final class LibraryStateComponent {
    private static final String OWN = "io.berth.diag";

    private final BundleContext context;
    private final LibraryState state;
    private final AtomicReference<@Nullable ServiceRegistration<?>> registration = new AtomicReference<>();

    private volatile boolean stopped;

    @Activate
    public LibraryStateComponent(BundleContext context, @Reference BackendRuntime runtime) {
        this.context = context;
        state = new LibraryState(runtime);
    }

    @Activate
    void register() {
        replace(context.registerService(
                BundleStateService.class, state, FrameworkUtil.asDictionary(Map.of(OWN, true))));
        if (stopped) {
            replace(null);
        }
    }

    @Reference(
            cardinality = ReferenceCardinality.MULTIPLE,
            policy = ReferencePolicy.DYNAMIC,
            target = "(!(" + OWN + "=*))")
    @SuppressWarnings("FutureReturnValueIgnored") // It fails only if this bundle has stopped.
    void follow(ServiceReference<BundleStateService> other) {
        if (registration.get() != null) {
            // Karaf may not have heard of the other one yet.
            CompletableFuture.runAsync(this::register);
        }
    }

    /** One that leaves changes nothing in the order of the rest. */
    void unfollow(ServiceReference<BundleStateService> other) {}

    @Deactivate
    void unregister() {
        stopped = true;
        replace(null);
    }

    private void replace(@Nullable ServiceRegistration<?> next) {
        Optional.ofNullable(registration.getAndSet(next)).ifPresent(ServiceRegistration::unregister);
    }
}
