package io.berth.impl.osgi;

import io.berth.api.BackendDeclaration;
import io.berth.impl.declare.Registry;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleEvent;
import org.osgi.framework.SynchronousBundleListener;
import org.osgi.framework.wiring.BundleCapability;
import org.osgi.framework.wiring.BundleWire;
import org.osgi.framework.wiring.BundleWiring;
import org.osgi.util.tracker.BundleTracker;
import org.osgi.util.tracker.BundleTrackerCustomizer;

/** The extender: takes the {@code berth.backend} capabilities of active bundles. */
final class ManifestDeclarations implements BundleTrackerCustomizer<Bundle>, SynchronousBundleListener {
    private static final String EXTENDER_NAMESPACE = "osgi.extender";

    private final BundleContext context;
    private final Registry registry;
    private final BundleTracker<Bundle> tracker;

    ManifestDeclarations(BundleContext context, Registry registry) {
        this.context = context;
        this.registry = registry;
        // A bundle with lazy activation stays STARTING until someone loads a class, which a declaring one may not have.
        tracker = new BundleTracker<>(context, Bundle.STARTING | Bundle.ACTIVE, this);
        context.addBundleListener(this);
        tracker.open();
    }

    @Override
    public @Nullable Bundle addingBundle(Bundle bundle, @Nullable BundleEvent event) {
        BundleWiring wiring = bundle.adapt(BundleWiring.class);
        boolean activating = event != null && event.getType() == BundleEvent.STARTING;
        if (wiring == null || activating || isExtendedByAnother(wiring)) {
            return null;
        }
        List<BundleCapability> capabilities =
                Objects.requireNonNullElse(wiring.getCapabilities(BackendDeclaration.NAMESPACE), List.of());
        if (capabilities.isEmpty()) {
            registry.remove(bundle);
            return null;
        }
        Registry.Source source =
                new Registry.Source(Bundles.nameOf(bundle), false, 0, bundle.getBundleId(), Bundles.carriedBy(bundle));
        registry.put(
                bundle,
                source,
                capabilities.stream().map(ManifestDeclarations::given).toList());
        return bundle;
    }

    private boolean isExtendedByAnother(BundleWiring wiring) {
        return Objects.<List<BundleWire>>requireNonNullElse(wiring.getRequiredWires(EXTENDER_NAMESPACE), List.of())
                .stream()
                .filter(wire -> BackendDeclaration.EXTENDER.equals(
                        wire.getCapability().getAttributes().get(EXTENDER_NAMESPACE)))
                .anyMatch(wire -> !wire.getProvider().getBundle().equals(context.getBundle()));
    }

    /** The name may also stand where other namespaces have theirs: in the attribute named after the namespace. */
    private static Registry.Given given(BundleCapability capability) {
        Map<String, Object> attributes = new HashMap<>(capability.getAttributes());
        Object conventional = Objects.requireNonNullElse(attributes.remove(BackendDeclaration.NAMESPACE), "");
        attributes.remove("version");
        return new Registry.Given(
                attributes.getOrDefault("name", conventional).toString().strip(), attributes);
    }

    @Override
    public void modifiedBundle(Bundle bundle, @Nullable BundleEvent event, Bundle tracked) {}

    @Override
    public void removedBundle(Bundle bundle, @Nullable BundleEvent event, Bundle tracked) {
        if (Bundles.isExpectedBack(bundle)) {
            registry.removeUnlessBackSoon(bundle);
        } else {
            registry.remove(bundle);
        }
    }

    @Override
    public void bundleChanged(BundleEvent event) {
        if (event.getType() == BundleEvent.UNINSTALLED) {
            // While it was stopping, this may have looked like an update.
            registry.removeBundle(event.getBundle().getBundleId());
        }
    }

    void close() {
        context.removeBundleListener(this);
        tracker.close();
    }
}
