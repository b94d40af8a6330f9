package io.berth.impl.osgi;

import io.berth.impl.declare.Need;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleEvent;
import org.osgi.util.tracker.BundleTracker;

/** Has the ranges that started bundles need served. A bundle's start waits for that, so its activator finds the service. */
final class Consumers extends BundleTracker<Bundle> {
    private final BundleNeeds manifests;
    private final Core core;
    private final Deployment deployment;

    Consumers(BundleContext context, BundleNeeds manifests, Core core, Deployment deployment) {
        super(context, Bundle.STARTING | Bundle.ACTIVE, null);
        this.manifests = manifests;
        this.core = core;
        this.deployment = deployment;
    }

    @Override
    public @Nullable Bundle addingBundle(Bundle bundle, @Nullable BundleEvent event) {
        List<Need> needs = List.copyOf(manifests.of(bundle).values());
        if (needs.isEmpty()) {
            return null;
        }
        core.needs().put(bundle, needs, () -> false);
        if (event != null) {
            core.releases().awaitServices(needs.stream().map(Need::key).toList());
        }
        return bundle;
    }

    /** Its next release is likely to need the same, and a library that works must not be lost in between. */
    @Override
    public void removedBundle(Bundle bundle, @Nullable BundleEvent event, Bundle tracked) {
        core.needs().leave(bundle, deployment.departureOf(bundle));
    }
}
