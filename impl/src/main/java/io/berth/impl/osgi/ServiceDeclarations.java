package io.berth.impl.osgi;

import io.berth.api.BackendDeclaration;
import io.berth.impl.declare.CarriedFiles;
import io.berth.impl.declare.Registry;
import io.berth.impl.support.Log;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.ServiceReference;
import org.osgi.util.tracker.ServiceTracker;
import org.osgi.util.tracker.ServiceTrackerCustomizer;

/** Takes {@link BackendDeclaration} services, among them those that stand for factory configurations. */
final class ServiceDeclarations implements ServiceTrackerCustomizer<BackendDeclaration, BackendDeclaration> {
    private final BundleContext context;
    private final Registry registry;
    private final Log log;
    private final ServiceTracker<BackendDeclaration, BackendDeclaration> tracker;

    ServiceDeclarations(BundleContext context, Registry registry, Log log) {
        this.context = context;
        this.registry = registry;
        this.log = log;
        tracker = new ServiceTracker<>(context, BackendDeclaration.class, this);
        tracker.open();
    }

    @Override
    public @Nullable BackendDeclaration addingService(ServiceReference<BackendDeclaration> reference) {
        BackendDeclaration declaration = context.getService(reference);
        if (declaration != null) {
            modifiedService(reference, declaration);
        }
        return declaration;
    }

    @Override
    public void modifiedService(ServiceReference<BackendDeclaration> reference, BackendDeclaration declaration) {
        Bundle bundle = reference.getBundle();
        if (bundle == null) {
            return;
        }
        if (declaration instanceof BackendConfiguration configuration) {
            Registry.Source source =
                    new Registry.Source(configuration.origin(), true, 0, 0, new CarriedFiles(Map.of()));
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
        int ranking = reference.getProperty(Constants.SERVICE_RANKING) instanceof Integer ranked ? ranked : 0;
        registry.put(
                reference,
                new Registry.Source(origin, false, ranking, bundle.getBundleId(), Bundles.carriedBy(bundle)),
                List.of(given));
    }

    @Override
    public void removedService(ServiceReference<BackendDeclaration> reference, BackendDeclaration declaration) {
        Bundle bundle = reference.getBundle();
        if (bundle != null && Bundles.isExpectedBack(bundle)) {
            registry.removeUnlessBackSoon(reference);
        } else {
            registry.remove(reference);
        }
        context.ungetService(reference);
    }

    void close() {
        tracker.close();
    }
}
