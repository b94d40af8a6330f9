package io.berth.impl.support;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * A thread that makes passes: when it is woken, and at the time that the last pass asked for.
 *
 * <p>Only {@link #stop} ends it. A pass that throws is made again, and does not count as finished.
 */
public final class Loop {
    /** A copy in progress raises an event for every block. Resting as long as a pass took halves what that can cost. */
    private static final long SHORTEST_REST_NANOS = 2_000_000;

    private static final Duration LONGEST_REST = Duration.ofMillis(500);

    /** Each job that ends asks for a pass, and the processors are better spent on the jobs that wait. */
    private static final int RESTS_WITH_A_BACKLOG = 4;

    /** The work of a loop. */
    public interface Pass {
        /** Takes when it was first asked for, on the monotonic clock. Returns when the next is due at the latest. */
        Deadline run(long askedNanos) throws InterruptedException;
    }

    private final BerthThread thread;
    private final Pass pass;
    private final Pacer jobs;
    private final Log log;
    private final Runnable turn = this::takeTurn;
    private String lastFailure = "";

    // Guarded by this.
    private boolean woken;
    private long wokenAt = System.nanoTime();
    private boolean stopped;
    private long begun;
    private long finished;

    public Loop(String name, Pass pass, Pacer jobs, Log log) {
        thread = new BerthThread(name, BerthThread.STACK_BYTES, this::run);
        this.pass = pass;
        this.jobs = jobs;
        this.log = log;
    }

    public void start() {
        thread.startNow();
    }

    /** Lets the pass under way finish, and waits a limited time for that. */
    public void stop(Duration limit) throws InterruptedException {
        synchronized (this) {
            stopped = true;
            wake();
        }
        TimeUnit.NANOSECONDS.timedJoin(thread, limit.toNanos());
    }

    private void run() {
        while (!isStopped()) {
            try {
                Retry.untilDone(turn);
            } catch (Throwable unlogged) {
                Retry.pause();
            }
        }
    }

    private void takeTurn() {
        try {
            BerthThread.startPostponed();
            long began = System.nanoTime();
            Deadline next = makePass();
            long took = System.nanoTime() - began;
            long rest = jobs.hasBacklog()
                    ? took * RESTS_WITH_A_BACKLOG
                    : Math.min(took, next.remaining().toNanos());
            TimeUnit.NANOSECONDS.sleep(Math.min(LONGEST_REST.toNanos(), Math.max(SHORTEST_REST_NANOS, rest)));
            while (!await(() -> woken, next.orSooner(Deadline.in(LONGEST_REST))) && !next.hasPassed()) {
                BerthThread.startPostponed();
            }
        } catch (InterruptedException e) {
            // Other code may interrupt any thread. Here that only brings the next pass forward.
        }
    }

    private Deadline makePass() throws InterruptedException {
        try {
            Deadline next = pass.run(beginPass());
            endPass();
            return next;
        } catch (RuntimeException | Error e) {
            if (!lastFailure.equals(e.toString())) {
                log.failed("a pass over the backends", e);
            }
            lastFailure = e.toString();
            return Deadline.in(LONGEST_REST);
        }
    }

    private synchronized long beginPass() {
        long asked = woken ? wokenAt : System.nanoTime();
        woken = stopped;
        begun++;
        return asked;
    }

    private synchronized void endPass() {
        finished = begun;
        notifyAll();
    }

    /** Asks for a pass. This allocates nothing, so it works when the heap is full. */
    public synchronized void wake() {
        wokenAt = woken ? wokenAt : System.nanoTime();
        woken = true;
        notifyAll();
    }

    public synchronized boolean isStopped() {
        return stopped;
    }

    public synchronized Duration sinceWoken() {
        return Duration.ofNanos(System.nanoTime() - wokenAt);
    }

    /** Asks for a pass, and waits until one that began after this call has left a condition true. False if it stops. */
    public synchronized boolean awaitFreshPass(BooleanSupplier condition, Deadline limit) throws InterruptedException {
        long stale = begun;
        wake();
        return await(() -> stopped || (finished > stale && condition.getAsBoolean()), limit) && !stopped;
    }

    public synchronized long passes() {
        return finished;
    }

    public synchronized void awaitPassAfter(long seen, Deadline limit) throws InterruptedException {
        await(() -> stopped || finished > seen, limit);
    }

    private synchronized boolean await(BooleanSupplier condition, Deadline limit) throws InterruptedException {
        while (!condition.getAsBoolean()) {
            if (limit.hasPassed()) {
                return false;
            }
            TimeUnit.NANOSECONDS.timedWait(this, limit.remaining().toNanos());
        }
        return true;
    }
}
