package io.berth.impl.osgi;

import java.util.function.Consumer;
import java.util.function.Function;
import org.osgi.framework.Bundle;
import org.osgi.framework.ServiceFactory;
import org.osgi.framework.ServiceRegistration;

/**
 * Gives each bundle a service object of its own, and ends it when the bundle lets go.
 *
 * @param create takes the bundle's name
 */
record PerBundle<S>(Function<String, S> create, Consumer<S> end) implements ServiceFactory<S> {
    @Override
    public S getService(Bundle bundle, ServiceRegistration<S> registration) {
        return create.apply(Bundles.nameOf(bundle));
    }

    @Override
    public void ungetService(Bundle bundle, ServiceRegistration<S> registration, S service) {
        end.accept(service);
    }
}
