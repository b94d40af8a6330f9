package io.berth.impl.osgi;

import io.berth.api.BackendProvider;
import io.berth.impl.serve.Backend;
import io.berth.impl.serve.Client;
import io.berth.impl.serve.Publisher;
import io.berth.impl.support.Retry;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceRegistration;

/** Publishes each backend as a service factory. */
record ProviderServices(BundleContext context) implements Publisher {
    @Override
    public Publication publish(Backend backend, Map<String, Object> properties) {
        PerBundle<Client> clients = new PerBundle<>(backend::newClient, Client::end);
        ServiceRegistration<?> registration = register(backend.name(), clients, properties);
        return new Publication() {
            @Override
            public void update(Map<String, Object> changed) {
                // An update that a listener's full heap has cut short is repeated, and must not wake that listener
                // again.
                Object published = registration.getReference().getProperty(BackendProvider.GENERATION);
                if (!Objects.equals(published, changed.get(BackendProvider.GENERATION))) {
                    registration.setProperties(FrameworkUtil.asDictionary(changed));
                }
            }

            @Override
            public void retract() {
                registration.unregister();
            }
        };
    }

    /** A listener that has filled the heap makes the framework throw when the service is registered already. */
    private ServiceRegistration<?> register(String name, PerBundle<Client> clients, Map<String, Object> properties) {
        Runnable findRegistration = () -> Stream.ofNullable(context.getBundle().getRegisteredServices())
                .flatMap(Stream::of)
                .filter(reference -> name.equals(reference.getProperty(BackendProvider.NAME))
                        && reference.getProperty(BackendProvider.GENERATION) != null)
                .filter(reference -> context.getService(reference) != null)
                .forEach(context::ungetService);
        try {
            return context.registerService(
                    BackendProvider.class.getName(), clients, FrameworkUtil.asDictionary(properties));
        } catch (Error e) {
            // Only a service's factory is ever told its registration.
            Retry.untilDone(findRegistration);
            return clients.registration().orElseThrow(() -> e);
        }
    }
}
