package io.berth.impl.osgi;

import io.berth.api.BackendDeclaration;
import io.berth.impl.declare.Registry;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleEvent;
import org.osgi.framework.SynchronousBundleListener;
import org.osgi.framework.startlevel.BundleStartLevel;
import org.osgi.framework.wiring.BundleCapability;
import org.osgi.framework.wiring.BundleWire;
import org.osgi.framework.wiring.BundleWiring;
import org.osgi.util.tracker.BundleTracker;
import org.osgi.util.tracker.BundleTrackerCustomizer;

/**
 * The extender: takes the {@code berth.backend} capabilities of active bundles.
 *
 * <p>The next release of a bundle is taken as soon as it is resolved. A deployer starts bundles one by one, so a consumer that
 * waited for that bundle to start could be holding up the very thread that would start it.
 */
final class ManifestDeclarations implements BundleTrackerCustomizer<Bundle>, SynchronousBundleListener {
    private static final String EXTENDER_NAMESPACE = "osgi.extender";

    private final BundleContext context;
    private final Registry registry;
    private final Deployment deployment;
    private final Predicate<String> isServed;
    private final BundleTracker<Bundle> tracker;

    /** The bundles that have been installed, and have not been resolved yet. */
    private final Set<Bundle> justInstalled = ConcurrentHashMap.newKeySet();

    /** The bundles that have been taken before their start. */
    private final Set<Bundle> early = ConcurrentHashMap.newKeySet();

    ManifestDeclarations(BundleContext context, Registry registry, Deployment deployment, Predicate<String> isServed) {
        this.deployment = deployment;
        this.isServed = isServed;
        this.context = context;
        this.registry = registry;
        // A bundle with lazy activation stays STARTING until someone loads a class, which a declaring one may not have.
        tracker = new BundleTracker<>(context, Bundle.STARTING | Bundle.ACTIVE, this);
        context.addBundleListener(this);
        tracker.open();
    }

    @Override
    public @Nullable Bundle addingBundle(Bundle bundle, @Nullable BundleEvent event) {
        if (event != null && event.getType() == BundleEvent.STARTING) {
            return null;
        }
        List<Registry.Given> given = givenBy(bundle);
        if (given.isEmpty()) {
            registry.remove(bundle);
            return null;
        }
        if (!(early.remove(bundle) && registry.confirm(bundle))) {
            // While the framework starts, another version of it may be about to follow, with consumers in between.
            Stream.of(context.getBundles())
                    .filter(other -> other.getState() == Bundle.RESOLVED
                            && Bundles.nameOf(other).equals(Bundles.nameOf(bundle))
                            && isToBeStarted(other))
                    .forEach(other -> takeEarly(other, names -> true));
            registry.put(bundle, Bundles.sourceOf(bundle, Bundles.nameOf(bundle), 0), given);
        }
        return bundle;
    }

    /** A deployer resolves what it has installed before it starts any of it. */
    private boolean isToBeStarted(Bundle bundle) {
        return justInstalled.contains(bundle)
                || bundle.adapt(BundleStartLevel.class).isPersistentlyStarted();
    }

    private void takeEarly(Bundle bundle, Predicate<Stream<String>> isAnUpgrade) {
        List<Registry.Given> given = early.contains(bundle) ? List.of() : givenBy(bundle);
        String origin = Bundles.nameOf(bundle);
        if (!given.isEmpty()
                && tracker.getObject(bundle) == null
                && isAnUpgrade.test(given.stream().map(Registry.Given::name))) {
            early.add(bundle);
            registry.put(bundle, Bundles.sourceOf(bundle, origin, 0), given, deployment.end());
        }
    }

    private List<Registry.Given> givenBy(Bundle bundle) {
        BundleWiring wiring = bundle.adapt(BundleWiring.class);
        List<BundleCapability> capabilities = wiring == null || isExtendedByAnother(wiring)
                ? null
                : wiring.getCapabilities(BackendDeclaration.NAMESPACE);
        return capabilities == null
                ? List.of()
                : capabilities.stream().map(ManifestDeclarations::given).toList();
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

        return new Registry.Given(
                attributes.getOrDefault("name", conventional).toString().strip(), attributes);
    }

    @Override
    public void modifiedBundle(Bundle bundle, @Nullable BundleEvent event, Bundle tracked) {}

    @Override
    public void removedBundle(Bundle bundle, @Nullable BundleEvent event, Bundle tracked) {
        registry.leave(bundle, deployment.departureOf(bundle));
    }

    @Override
    public void bundleChanged(BundleEvent event) {
        Bundle bundle = event.getBundle();
        int type = event.getType();
        if (type == BundleEvent.INSTALLED) {
            justInstalled.add(bundle);
        } else if (type == BundleEvent.RESOLVED || type == BundleEvent.STARTING) {
            boolean soon = type == BundleEvent.STARTING || isToBeStarted(bundle);
            justInstalled.remove(bundle);
            takeEarly(bundle, names -> registry.awaits(Bundles.nameOf(bundle)) || (soon && names.anyMatch(isServed)));
        } else if (type != BundleEvent.STARTED && type != BundleEvent.LAZY_ACTIVATION && early.remove(bundle)) {
            // It has failed to start, or has changed again.
            registry.leave(bundle, deployment.end());
        }
        if (type == BundleEvent.UNINSTALLED || type == BundleEvent.UPDATED) {
            justInstalled.remove(bundle);
            registry.prolong(bundle.getBundleId(), deployment.end());
        }
    }

    void close() {
        context.removeBundleListener(this);
        tracker.close();
    }
}
