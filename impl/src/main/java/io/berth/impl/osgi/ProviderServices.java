package io.berth.impl.osgi;

import io.berth.api.BackendProvider;
import io.berth.impl.reconcile.Releases;
import io.berth.impl.serve.Backend;
import io.berth.impl.serve.Client;
import io.berth.impl.serve.Publisher;
import io.berth.impl.support.Retry;
import java.util.Comparator;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.ServiceRegistration;

/** Publishes each backend as a service factory. */
record ProviderServices(BundleContext context, Supplier<Releases> releases) implements Publisher {
    @Override
    public Publication publish(Backend backend, Map<String, Object> properties) {
        PerBundle<Client> clients = new PerBundle<>(bundle -> newClient(backend, bundle), Client::end);
        ServiceRegistration<?> registration = register(backend.name(), clients, properties);
        return new Publication() {
            @Override
            public void update(Map<String, Object> changed) {
                // An update that a listener's full heap has cut short is repeated, and must not wake that listener
                // again.
                ServiceReference<?> published = registration.getReference();
                if (Stream.of(BackendProvider.GENERATION, BackendProvider.DECLARED_VERSION)
                        .anyMatch(key -> !Objects.equals(published.getProperty(key), changed.get(key)))) {
                    registration.setProperties(FrameworkUtil.asDictionary(changed));
                }
            }

            @Override
            public void retract() {
                registration.unregister();
            }
        };
    }

    private Client newClient(Backend backend, Bundle consumer) {
        BundleContext own = consumer.getBundleContext();
        String name = backend.name();
        return backend.newClient(
                Bundles.nameOf(consumer), new ConsumerOutlook(releases.get(), name, () -> getAgain(name, own)));
    }

    /** The consumer's own context gets it, so the framework releases it when that bundle stops. A name is safe in a filter. */
    private static Optional<Client> getAgain(String name, @Nullable BundleContext consumer) {
        try {
            return consumer == null
                    ? Optional.empty()
                    : consumer
                            .getServiceReferences(BackendProvider.class, "(" + BackendProvider.NAME + "=" + name + ")")
                            .stream()
                            // The system bundle sees the services of ranges too.
                            .min(Comparator.comparing(
                                    reference -> reference.getProperty(BackendProvider.RANGE) != null))
                            .map(consumer::getService)
                            .filter(Client.class::isInstance)
                            .map(Client.class::cast);
        } catch (IllegalStateException | InvalidSyntaxException stopped) {
            return Optional.empty();
        }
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
