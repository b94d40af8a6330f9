package io.berth.impl.support;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.ref.WeakReference;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * A lane of one thread, which enters and leaves it with plain stores.
 *
 * <p>The thread stores its depth and then reads {@code closing}. Whoever closes the lane does the reverse. A processor may let
 * that read pass that store, and a fence between them would add half the cost of a call. So the closer pays for both sides, with
 * a {@link ProcessFence}: after it, either the depth is visible, or the thread's next read sees that the lane is closing.
 */
@SuppressWarnings({"UnusedVariable", "MultiVariableDeclaration"})
public final class ReservedLane extends Lane {
    /** Opaque accesses keep the JIT compiler from reordering, and cost the processor nothing. */
    private static final VarHandle DEPTH;

    static {
        try {
            DEPTH = MethodHandles.lookup().findVarHandle(ReservedLane.class, "depth", long.class);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("depth", e);
        }
    }

    /** Weak, since a thread that has ended keeps its context class loader. */
    private final WeakReference<Thread> thread = new WeakReference<>(Thread.currentThread());

    private final AtomicBoolean closed = new AtomicBoolean();

    // Padded on both sides: the collector may put something that every thread reads on either.
    private long a, b, c, d, e, f, g, h, i, j, k, l, m, n, o;
    private long depth;
    private long p, q, r, s, t, u, v, w, x, y, z, aa, ab, ac, ad;

    /** Starts out empty, for the current thread. That enters the gate for it. */
    ReservedLane(Gate gate) {
        super(gate);
    }

    boolean take(Thread current) {
        if (!thread.refersTo(current)) {
            return false;
        }
        DEPTH.setOpaque(this, depth + 1);
        if (closing) {
            exit();
            return false;
        }
        return true;
    }

    @Override
    public void exit() {
        DEPTH.setRelease(this, depth - 1);
        if (closing) {
            tryClose();
        }
    }

    boolean isAbandoned() {
        Thread owner = thread.get();
        return owner == null || !owner.isAlive();
    }

    @Override
    boolean tryClose() {
        closing = true;
        // A call that is seen inside needs no fence, since the gate looks again.
        if (!closed.get() && isEmpty() && seesItsThread() && isEmpty() && closed.compareAndSet(false, true)) {
            gate.exit();
        }
        return closed.get();
    }

    private boolean seesItsThread() {
        return thread.refersTo(Thread.currentThread()) || isAbandoned() || ProcessFence.run();
    }

    private boolean isEmpty() {
        return (long) DEPTH.getVolatile(this) == 0;
    }
}
