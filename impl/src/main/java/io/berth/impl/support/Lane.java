package io.berth.impl.support;

import org.jspecify.annotations.Nullable;

/** A call's way into a {@link Gate}, on a cache line of its own. A lane counts as inside its gate until it has closed. */
public abstract sealed class Lane permits CommonLane, ReservedLane {
    final Gate gate;
    volatile boolean closing;
    private @Nullable Object kept;

    Lane(Gate gate) {
        this.gate = gate;
    }

    /** Ends a call, on the thread that began it. */
    public abstract void exit();

    /** Lets no more calls in, and tells whether the last has left. */
    abstract boolean tryClose();

    /** Returns what an earlier call has left here. No other thread can have it until this call has ended. */
    public final @Nullable Object kept() {
        return kept;
    }

    /** Leaves something for later calls to use again. The lane may decline it. */
    public void keep(Object state) {
        kept = state;
    }
}
