package io.berth.impl.osgi;

import io.berth.impl.support.Deadline;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleEvent;
import org.osgi.framework.SynchronousBundleListener;
import org.osgi.framework.startlevel.BundleStartLevel;

/**
 * Tells how long to wait for a bundle that has left.
 *
 * <p>No event says whether an uninstall is the first half of an upgrade. But a deployer keeps the framework busy until it is
 * done, however long that takes. So a bundle is given up when nothing has happened to any bundle for {@code grace}.
 */
final class Deployment implements SynchronousBundleListener {
    private static final Duration LIMIT = Duration.ofMinutes(10);

    /** Felix stops a bundle that it is about to uninstall just as it does for an operator, and tells of the rest only then. */
    private static final Duration AFTER_A_STOP = Duration.ofMillis(250);

    private final Supplier<Duration> grace;
    private final Set<Bundle> startingOrStopping = ConcurrentHashMap.newKeySet();
    private volatile Deadline quiet = Deadline.in(Duration.ZERO);

    Deployment(Supplier<Duration> grace) {
        this.grace = grace;
    }

    @Override
    public void bundleChanged(BundleEvent event) {
        quiet = Deadline.in(grace.get());
        if (event.getType() == BundleEvent.STARTING || event.getType() == BundleEvent.STOPPING) {
            startingOrStopping.add(event.getBundle());
        } else {
            startingOrStopping.remove(event.getBundle());
        }
    }

    /** Returns a test of whether the deployment that may be going on now has ended. */
    BooleanSupplier end() {
        Deadline earliest = Deadline.in(grace.get());
        Deadline latest = Deadline.in(LIMIT.plus(grace.get()));
        return () -> latest.hasPassed()
                || (earliest.hasPassed()
                        && quiet.hasPassed()
                        && startingOrStopping.stream()
                                .noneMatch(bundle -> (bundle.getState() & (Bundle.STARTING | Bundle.STOPPING)) != 0));
    }

    /** Returns a test of whether a bundle that is stopping now has gone for good. A deliberate stop clears its autostart first. */
    BooleanSupplier departureOf(Bundle bundle) {
        BundleStartLevel level = bundle.getState() == Bundle.STOPPING ? bundle.adapt(BundleStartLevel.class) : null;
        if (level != null && level.isPersistentlyStarted()) {
            return end();
        }
        Deadline brief = Deadline.in(AFTER_A_STOP);
        return () -> brief.hasPassed() && bundle.getState() != Bundle.STOPPING;
    }
}
