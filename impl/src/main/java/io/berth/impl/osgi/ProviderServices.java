package io.berth.impl.osgi;

import io.berth.api.BackendProvider;
import io.berth.impl.serve.Backend;
import io.berth.impl.serve.Client;
import io.berth.impl.serve.Publisher;
import java.util.Map;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceRegistration;

/** Publishes each backend as a service factory. */
record ProviderServices(BundleContext context) implements Publisher {
    @Override
    public Publication publish(Backend backend, Map<String, Object> properties) {
        PerBundle<Client> clients = new PerBundle<>(backend::newClient, Client::end);
        ServiceRegistration<?> registration = context.registerService(
                BackendProvider.class.getName(), clients, FrameworkUtil.asDictionary(properties));
        return new Publication() {
            @Override
            public void update(Map<String, Object> changed) {
                registration.setProperties(FrameworkUtil.asDictionary(changed));
            }

            @Override
            public void retract() {
                registration.unregister();
            }
        };
    }
}
