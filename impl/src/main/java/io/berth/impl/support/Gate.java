package io.berth.impl.support;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * Counts who is inside something that will be taken away.
 *
 * <p>Open, it lets anyone in. Closed, it lets nobody in. It is drained once it is closed and empty, and stays so.
 *
 * <p>A gate starts as one counter. When two threads collide in {@link #tryEnterLane} it grows lanes: gates with a cache
 * line each, which stay inside this one until they have closed and drained. A visitor leaves by the gate that it was
 * given, so nothing depends on which thread leaves, or on how often one thread has entered.
 */
public sealed class Gate {
    private static final long CLOSED = Long.MIN_VALUE;

    private static final AtomicLongFieldUpdater<Gate> STATE = AtomicLongFieldUpdater.newUpdater(Gate.class, "state");
    private static final AtomicReferenceFieldUpdater<Gate, Gate[]> LANES =
            AtomicReferenceFieldUpdater.newUpdater(Gate.class, Gate[].class, "lanes");

    /** The number inside, and the sign bit once closed. */
    private volatile long state;

    /** Set at most once. */
    private volatile Gate @Nullable [] lanes;

    private final CompletableFuture<Boolean> drained = new CompletableFuture<>();

    /** Counts in the middle of its own fields: the collector may put something that every thread reads on either side. */
    @SuppressWarnings({"UnusedVariable", "MultiVariableDeclaration"})
    private static final class Lane extends Gate {
        private static final AtomicLongFieldUpdater<Lane> COUNT =
                AtomicLongFieldUpdater.newUpdater(Lane.class, "count");

        private long a, b, c, d, e, f, g, h, i, j, k, l, m, n, o;
        private volatile long count;
        private long p, q, r, s, t, u, v, w, x, y, z, aa, ab, ac, ad;

        @Override
        long state() {
            return count;
        }

        @Override
        boolean replace(long seen, long next) {
            return COUNT.compareAndSet(this, seen, next);
        }

        @Override
        long add(long change) {
            return COUNT.addAndGet(this, change);
        }
    }

    public boolean tryEnter() {
        for (long seen = state(); seen >= 0; seen = state()) {
            if (replace(seen, seen + 1)) {
                return true;
            }
        }
        return false;
    }

    /**
     * Enters for a call, without writing to a cache line that another busy thread uses.
     *
     * @return the gate to {@link #exit}, or null if this one has closed
     */
    public @Nullable Gate tryEnterLane() {
        Gate[] all = lanes;
        if (all == null) {
            long seen = state();
            return seen >= 0 && replace(seen, seen + 1) ? this : tryEnterAfterCollision(false);
        }
        Gate lane = all[Seats.current()];
        long seen = lane.state();
        return seen >= 0 && isOpen() && lane.replace(seen, seen + 1) ? lane : tryEnterAfterCollision(true);
    }

    @Nullable
    Gate tryEnterAfterCollision(boolean inLane) {
        if (!tryEnter()) {
            return null;
        }
        if (inLane) {
            Seats.move();
        } else if (lanes == null) {
            addLanes();
        }
        return this;
    }

    /** The caller is inside. Either it sees that the gate has closed, or whoever closes it sees the lanes. */
    private void addLanes() {
        Gate[] made = new Gate[Seats.COUNT];
        for (int i = 0; i < Seats.COUNT; i++) {
            made[i] = new Lane();
            made[i].whenDrained(this::exit);
        }
        add(Seats.COUNT);
        if (!LANES.compareAndSet(this, null, made) || !isOpen()) {
            closeAll(made);
        }
    }

    /** Enters once more, even if it has closed. The caller must be inside already, or inside a lane. */
    public void retain() {
        add(1);
    }

    public void exit() {
        if (add(-1) == CLOSED) {
            drained.complete(true);
        }
    }

    /** Closes the gate, and tells whether it was open until now. */
    public boolean close() {
        long before = state();
        while (before >= 0 && !replace(before, before | CLOSED)) {
            before = state();
        }
        if (before == 0) {
            drained.complete(true);
        }
        Gate[] all = lanes;
        if (all != null) {
            closeAll(all);
        }
        return before >= 0;
    }

    private static void closeAll(Gate[] lanes) {
        for (int i = 0; i < Seats.COUNT; i++) {
            lanes[i].close();
        }
    }

    public boolean isOpen() {
        return state() >= 0;
    }

    /** Runs an action on the thread that drains the gate, which may be a caller's: it must be short and not throw. */
    @SuppressWarnings("FutureReturnValueIgnored") // Nothing waits for the action.
    public void whenDrained(Runnable action) {
        drained.thenRun(action);
    }

    /** Tells whether the gate drained within the limit. An interrupt ends the wait and is kept. */
    public boolean awaitDrained(Duration limit) {
        CountDownLatch done = new CountDownLatch(1);
        whenDrained(done::countDown);
        try {
            return done.await(limit.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return drained.isDone();
        }
    }

    long state() {
        return state;
    }

    boolean replace(long seen, long next) {
        return STATE.compareAndSet(this, seen, next);
    }

    long add(long change) {
        return STATE.addAndGet(this, change);
    }
}
