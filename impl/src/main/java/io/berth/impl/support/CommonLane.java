package io.berth.impl.support;

import java.util.concurrent.atomic.AtomicLongFieldUpdater;

/**
 * A lane that any thread may take, for one call at a time.
 *
 * <p>Taking it and closing it are both a compare-and-set from {@code FREE}, so it never closes on a call. Leaving is a plain
 * store. The price is that a call can leave just as the gate closes with neither seeing the other, so the gate looks again.
 */
@SuppressWarnings({"UnusedVariable", "MultiVariableDeclaration"})
final class CommonLane extends Lane {
    /** Not zero, which is what a thread may see of a lane that has just been made. */
    private static final long FREE = -1;

    private static final long CLOSED = -2;

    /** So many calls save more on a reserved lane than closing that costs. */
    private static final long CALLS_PER_RESERVATION = 4096;

    private static final AtomicLongFieldUpdater<CommonLane> HOLDER = AtomicLongFieldUpdater.newUpdater(CommonLane.class, "holder");

    private final boolean shared;

    // Padded on both sides: the collector may put something that every thread reads on either.
    private long a, b, c, d, e, f, g, h, i, j, k, l, m, n, o;
    private volatile long holder = Seats.id();
    private long calls;
    private long p, q, r, s, t, u, v, w, x, y, z, aa, ab, ac, ad;

    /**
     * Starts out taken, by a caller who has entered the gate for it.
     *
     * @param shared whether it is only the way out for any number of calls that the gate has counted
     */
    CommonLane(Gate gate, boolean shared) {
        super(gate);
        this.shared = shared;
        closing = shared;
    }

    boolean take(int thread) {
        return !closing && HOLDER.compareAndSet(this, FREE, thread);
    }

    boolean isTakenBy(int thread) {
        return holder == thread;
    }

    /** Counts the call that has taken it, and tells whether that is one of those that stand for very many. */
    boolean isBusyAgain() {
        return ++calls % CALLS_PER_RESERVATION == 0;
    }

    @Override
    public void keep(Object state) {
        if (!shared) {
            super.keep(state);
        }
    }

    @Override
    public void exit() {
        // In the order that the processor may use anyway, so that a model checker sees the race.
        boolean last = closing;
        HOLDER.lazySet(this, FREE);
        if (last) {
            if (shared) {
                gate.exit();
            } else {
                tryClose();
            }
        }
    }

    @Override
    boolean tryClose() {
        closing = true;
        if (HOLDER.compareAndSet(this, FREE, CLOSED)) {
            gate.exit();
        }
        return holder == CLOSED;
    }
}
