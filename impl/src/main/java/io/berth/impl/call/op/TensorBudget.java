package io.berth.impl.call.op;

import io.berth.impl.support.Gate;
import java.lang.ref.PhantomReference;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Bounds the memory of tensors that were dropped without being closed.
 *
 * <p>The collector does not see how large a tensor is, and may have no reason to run. So, as the JDK does for direct
 * buffers, the thread that finds the limit passed has it run, and frees what it has found. Unlike the JDK's, the limit
 * then rises above what is still in use, since a program may fill the machine with tensors that it needs.
 */
final class TensorBudget {
    /** A smaller tensor takes about as much of the Java heap, where the collector does see it. */
    private static final long MIN_COUNTED_BYTES = 1 << 10;

    private static final long HEADROOM_BYTES = Math.min(Runtime.getRuntime().maxMemory(), 256 << 20);

    /** The headroom is at least this part of what is in use, so a large model loads with few collections. */
    private static final int HEADROOM_DIVISOR = 4;

    private final Set<Charge> charges = ConcurrentHashMap.newKeySet();
    private final AtomicLong used = new AtomicLong();

    /** Written under this budget's lock. */
    private volatile long limit = HEADROOM_BYTES;

    /** One tensor's share. */
    private static final class Charge extends PhantomReference<Object> {
        final long bytes;
        final Gate uses;

        Charge(Object tensor, long bytes, Gate uses) {
            super(tensor, null);
            this.bytes = bytes;
            this.uses = uses;
        }
    }

    /** Comes before each allocation. */
    void makeRoom() {
        if (used.get() > limit) {
            collectIfOver();
        }
    }

    private synchronized void collectIfOver() {
        if (used.get() <= limit) {
            return;
        }
        System.gc();
        long reachable = 0;
        for (Charge charge : charges) {
            if (charge.refersTo(null)) {
                charge.uses.close();
            } else {
                reachable += charge.bytes;
            }
        }
        limit = reachable + Math.max(HEADROOM_BYTES, reachable / HEADROOM_DIVISOR);
    }

    /** Counts a tensor, and returns an action that frees its memory and ends the count. Closing the gate must lead to that. */
    Runnable charge(Object tensor, long bytes, Gate uses, Runnable free) {
        if (bytes < MIN_COUNTED_BYTES) {
            return free;
        }
        Charge charge = new Charge(tensor, bytes, uses);
        charges.add(charge);
        used.addAndGet(bytes);
        return () -> {
            free.run();
            charges.remove(charge);
            used.addAndGet(-bytes);
        };
    }
}
