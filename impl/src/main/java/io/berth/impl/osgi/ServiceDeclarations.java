package io.berth.impl.osgi;

import io.berth.api.BackendDeclaration;
import io.berth.impl.declare.Registry;
import io.berth.impl.support.Log;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.osgi.framework.Bundle;
import org.osgi.framework.ServiceReference;

/** Takes {@link BackendDeclaration} services, among them those that stand for factory configurations. */
record ServiceDeclarations(Registry registry, Deployment deployment, Log log) {
    void put(ServiceReference<BackendDeclaration> reference, BackendDeclaration declaration) {
        Bundle bundle = reference.getBundle();
        if (bundle == null) {
            return;
        }
        if (declaration instanceof BackendConfiguration configuration) {
            Registry.Source source = Registry.Source.configuration(configuration.origin());
            registry.put(reference, source, List.of(new Registry.Given(configuration.name(), configuration.values())));
            return;
        }
        String origin = "a service of " + Bundles.nameOf(bundle);
        Registry.Given given;
        try {
            given = new Registry.Given(
                    Objects.requireNonNull(declaration.name(), "its name is null"),
                    Map.copyOf(declaration.properties()));
        } catch (RuntimeException e) {
            log.warn(origin + ": its BackendDeclaration cannot be read: " + e, e);
            return;
        }
        registry.put(reference, Bundles.sourceOf(bundle, origin, Whiteboard.rankingOf(reference)), List.of(given));
    }

    void remove(ServiceReference<BackendDeclaration> reference, BackendDeclaration declaration) {
        Bundle bundle = reference.getBundle();
        if (bundle != null && bundle.getState() == Bundle.STOPPING) {
            registry.leave(reference, deployment.departureOf(bundle));
        } else {
            registry.remove(reference);
        }
    }
}
