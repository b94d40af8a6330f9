package io.berth.impl.reconcile;

import io.berth.impl.declare.BackendKey;
import io.berth.impl.support.Deadline;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * Lets a consumer that starts during a release wait for the library that has come with it. Any thread may use it.
 *
 * <p>All who wait for one release share one limit, so a library that hangs holds them up only once.
 */
public final class Releases {
    private final Reconciler reconciler;
    private final Supplier<Duration> limit;
    private final Map<String, Deadline> underWay = new ConcurrentHashMap<>();

    public Releases(Reconciler reconciler, Supplier<Duration> limit) {
        this.reconciler = reconciler;
        this.limit = limit;
    }

    /** Notes that a bundle has declared a name anew. That is a release only if something serves already. */
    public void announce(String name) {
        if (reconciler.slots().serving(name).isPresent()) {
            underWay.put(name, Deadline.in(limit.get()));
        }
    }

    /** Waits for the releases of a backend, and of those that it follows. */
    public void awaitAnnounced(String name) {
        if (!underWay.isEmpty()) {
            for (String each : reconciler.slots().withAllAwaited(List.of(name))) {
                Deadline end = underWay.get(each);
                if (end != null && (end.hasPassed() || (await(each, end) && await(name, end)))) {
                    underWay.remove(each, end);
                }
            }
        }
    }

    /** Looks at a backend's files again, and waits until it has acted on them. */
    public void awaitAny(String name) {
        awaitAnnounced(name);
        await(name, Deadline.in(limit.get()));
    }

    /** Waits until some ranges have been decided on, and their consumers can see the services. */
    public void awaitServices(List<BackendKey> keys) {
        Deadline end = Deadline.in(limit.get());
        for (BackendKey key : keys) {
            if (reconciler.slots().of(key).flatMap(Slot::backend).isEmpty()) {
                await(key.name(), end);
            }
            reconciler
                    .slots()
                    .of(key)
                    .ifPresent(slot -> unlessInterrupted(() -> slot.service().awaitRegistration(end)));
        }
    }

    private boolean await(String name, Deadline end) {
        return unlessInterrupted(() -> reconciler.awaitTrials(name, end));
    }

    private interface Wait {
        boolean run() throws InterruptedException;
    }

    /** An interrupt ends the wait, and is kept. */
    private static boolean unlessInterrupted(Wait wait) {
        try {
            return wait.run();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
