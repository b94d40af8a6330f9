package io.berth.impl.osgi;

import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.ServiceFactory;
import org.osgi.framework.ServiceRegistration;

/** Gives each bundle a service object of its own, and ends it when the bundle lets go. */
final class PerBundle<S> implements ServiceFactory<S> {
    private final Function<Bundle, S> create;
    private final Consumer<S> end;
    private volatile @Nullable ServiceRegistration<S> known;

    PerBundle(Function<Bundle, S> create, Consumer<S> end) {
        this.create = create;
        this.end = end;
    }

    @Override
    public S getService(Bundle bundle, ServiceRegistration<S> registration) {
        known = registration;
        return create.apply(bundle);
    }

    @Override
    public void ungetService(Bundle bundle, ServiceRegistration<S> registration, S service) {
        end.accept(service);
    }

    /** Returns its registration, once any bundle has got the service. */
    Optional<ServiceRegistration<S>> registration() {
        return Optional.ofNullable(known);
    }
}
