package io.berth.impl.os;

import io.berth.impl.support.ProcessFence;

/** Linux's {@code membarrier} as the {@link ProcessFence}. Kernels before 4.14 and some sandboxes lack it, and calls then cost more. */
public final class Membarrier {
    private static final long PRIVATE_EXPEDITED = 1 << 3;
    private static final long REGISTER_PRIVATE_EXPEDITED = 1 << 4;

    private Membarrier() {}

    /** The kernel takes some milliseconds for this. */
    public static void offer() {
        if (!ProcessFence.isAvailable() && make(REGISTER_PRIVATE_EXPEDITED) && make(PRIVATE_EXPEDITED)) {
            ProcessFence.provide(() -> make(PRIVATE_EXPEDITED));
        }
    }

    private static boolean make(long command) {
        return SystemCall.MEMBARRIER.make(command, 0L, 0L) == 0;
    }
}
