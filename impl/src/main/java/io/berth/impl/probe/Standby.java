package io.berth.impl.probe;

import io.berth.impl.os.Cache;
import io.berth.impl.support.Deadline;
import io.berth.impl.support.Refusal;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Starts a probe's JVM while a library is still settling, so that the two waits overlap.
 *
 * <p>A process has at most one standing by. Whoever removes it from {@code CURRENT} must end it: a probe, or else the
 * thread that started it.
 */
final class Standby {
    private static final AtomicReference<@Nullable Standby> CURRENT = new AtomicReference<>();
    private static final long POLL_MILLIS = 20;

    private final Cache cache;
    private final CompletableFuture<Optional<Launch>> started = new CompletableFuture<>();

    private Standby(Cache cache) {
        this.cache = cache;
    }

    static void offer(Cache cache, Executor background, Deadline end, BooleanSupplier wanted) {
        Standby standby = new Standby(cache);
        if (CURRENT.compareAndSet(null, standby)) {
            background.execute(() -> standby.keep(() -> wanted.getAsBoolean() && !end.hasPassed()));
        }
    }

    /** Returns the JVM that stands by for this cache, or else a new one. */
    static Launch take(Cache cache) throws Refusal, IOException, InterruptedException {
        Standby standby = CURRENT.get();
        if (standby != null && standby.cache.equals(cache) && CURRENT.compareAndSet(standby, null)) {
            Launch launch = standby.started.join().orElse(null);
            if (launch != null && launch.isIntact()) {
                return launch;
            } else if (launch != null) {
                launch.end();
            }
        }
        return Launch.start(cache);
    }

    private void keep(BooleanSupplier wanted) {
        try {
            Launch launch = Launch.start(cache);
            started.complete(Optional.of(launch));
            // Also once it has been taken: the child would die with this thread.
            while (!launch.process().waitFor(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
                if (!wanted.getAsBoolean() && CURRENT.compareAndSet(this, null)) {
                    launch.end();
                    return;
                }
            }
            if (CURRENT.compareAndSet(this, null)) {
                launch.end();
            }
        } catch (Refusal | IOException e) {
            // The probe meets the same obstacle, and reports it.
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            CURRENT.compareAndSet(this, null);
            started.complete(Optional.empty());
        }
    }
}
