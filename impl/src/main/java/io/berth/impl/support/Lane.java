package io.berth.impl.support;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/**
 * A place in a {@link Gate} for one call at a time, on a cache line of its own. It counts as inside its gate until it has closed.
 *
 * <p>It refers to the thread that it is reserved for, if any. It does so weakly, since a thread that has ended keeps its context
 * class loader; and it is the reference itself, since each load that waits for another adds a nanosecond to a call.
 *
 * <p>Leaving is a plain store. The price is that a call can leave just as the gate closes with neither seeing the other, so the
 * gate looks again.
 */
@SuppressWarnings({"UnusedVariable", "MultiVariableDeclaration"})
public abstract sealed class Lane extends WeakReference<@Nullable Thread> permits CommonLane, ReservedLane {
    /** What the calls on a lane use again. */
    public interface Kept {
        /** Frees it, when the lane has closed. This must be short and not throw. */
        void discard();
    }

    /** Not zero, which is what a thread may see of a lane that has just been made. */
    static final long FREE = -1;

    static final VarHandle HOLDER;

    static {
        try {
            HOLDER = MethodHandles.lookup().findVarHandle(Lane.class, "holder", long.class);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("holder", e);
        }
    }

    final Gate gate;
    volatile boolean closing;
    private @Nullable Kept kept;

    // Padded on both sides: the collector may put something that every thread reads on either.
    private long a, b, c, d, e, f, g, h, i, j, k, l, m, n, o;
    volatile long holder;
    private long p, q, r, s, t, u, v, w, x, y, z, aa, ab, ac, ad;

    Lane(Gate gate, @Nullable Thread thread, long holder) {
        super(thread);
        this.gate = gate;
        this.holder = holder;
    }

    /** Ends a call, on the thread that began it. */
    public final void exit() {
        // In the order that the processor may use anyway, so that a model checker sees the race.
        boolean last = closing;
        HOLDER.setRelease(this, FREE);
        if (last) {
            leftWhileClosing();
        }
    }

    void leftWhileClosing() {
        tryClose();
    }

    /** Lets no more calls in, and tells whether the last has left. */
    abstract boolean tryClose();

    /** Whoever has closed it calls this. */
    final void leaveGate() {
        try {
            if (kept != null) {
                kept.discard();
                kept = null;
            }
        } finally {
            gate.exit();
        }
    }

    /** Returns what an earlier call has left here. Nobody else can have it until this call has ended. */
    public final @Nullable Kept kept() {
        return kept;
    }

    /** Leaves something for later calls to use again. The lane may decline it. */
    public void keep(Kept state) {
        kept = state;
    }
}
