package io.berth.impl.reconcile;

import io.berth.impl.support.Background;
import io.berth.impl.support.Deadline;
import io.berth.impl.support.Retry;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/**
 * Runs one backend's slow work in the background.
 *
 * <p>Whoever holds the permit may change what serves: the reconciler while it decides, or one job. A trial runs beside
 * them, and takes the permit only when it has a result, so a trial that is slow or stalled delays no recovery.
 */
final class Jobs {
    interface Job {
        void run() throws InterruptedException;
    }

    private final Background background;
    private final Runnable whenEnded;
    private final Semaphore permit = new Semaphore(1, true);
    private final AtomicLong ended = new AtomicLong();
    private volatile boolean trying;

    /** Only the reconciler's thread uses this. */
    private boolean handedOn;

    /** Only the trial's thread uses this. */
    private boolean trialHasPermit;

    Jobs(Background background, Runnable whenEnded) {
        this.background = background;
        this.whenEnded = whenEnded;
    }

    /** Makes a decision with the permit, unless a job has that. */
    Optional<Deadline> decide(Supplier<Optional<Deadline>> decision) {
        if (permit.hasQueuedThreads() || !permit.tryAcquire()) {
            return waitForIt();
        }
        handedOn = false;
        try {
            return decision.get();
        } finally {
            if (!handedOn) {
                permit.release();
            }
        }
    }

    /** Ends a decision by starting a job that takes over the permit. */
    Optional<Deadline> change(Job job) {
        start(job, permit::release, background);
        handedOn = true;
        return waitForIt();
    }

    /** Ends a decision by starting a trial. There is at most one. */
    Optional<Deadline> startTrial(Job job) {
        Runnable end = () -> {
            boolean held = trialHasPermit;
            trialHasPermit = false;
            trying = false;
            if (held) {
                permit.release();
            }
        };
        trying = true;
        try {
            start(job, end, background.paced());
        } catch (RuntimeException | Error notStarted) {
            trying = false;
            throw notStarted;
        }
        return waitForIt();
    }

    /** Gives the trial the permit until it ends, after any change that is under way. */
    void takePermitForTrial() throws InterruptedException {
        if (!trialHasPermit) {
            permit.acquire();
            trialHasPermit = true;
        }
    }

    private void start(Job job, Runnable end, Executor executor) {
        executor.execute(() -> {
            try {
                job.run();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            } catch (RuntimeException | Error e) {
                // The next pass is likely to start the same job, and should not do so at once.
                Retry.pause();
                throw e;
            } finally {
                ended.incrementAndGet();
                end.run();
                whenEnded.run();
            }
        });
    }

    boolean isTrying() {
        return trying;
    }

    /** Only the reconciler's thread may ask, between decisions. */
    boolean isIdle() {
        return !trying && permit.availablePermits() > 0;
    }

    long ended() {
        return ended.get();
    }

    /** Returns what a decision answers when it has to wait for a job, whose end wakes the reconciler. */
    static Optional<Deadline> waitForIt() {
        return Optional.of(Deadline.untilWoken());
    }
}
