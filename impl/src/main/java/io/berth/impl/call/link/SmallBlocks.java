package io.berth.impl.call.link;

import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicIntegerArray;

/**
 * A few blocks for what a call needs while it runs, since {@code malloc} and {@code free} would cost a crossing each. The
 * blocks lie in a direct buffer, which goes when this class does.
 */
final class SmallBlocks {
    private static final int BLOCK_BYTES = 2048;
    private static final int BLOCKS = 64;
    private static final int TRIES = 4;

    /** Each block's flag has a cache line of its own. */
    private static final int FLAG_STRIDE = 16;

    private static final ByteBuffer BUFFER = ByteBuffer.allocateDirect((BLOCKS + 1) * BLOCK_BYTES);
    private static final long START = (JnaMemory.INSTANCE.addressOf(BUFFER) + BLOCK_BYTES - 1) & -BLOCK_BYTES;
    private static final AtomicIntegerArray TAKEN = new AtomicIntegerArray(BLOCKS * FLAG_STRIDE);

    private SmallBlocks() {}

    /** Returns zero if that is too much, or if the blocks that this thread looks at are taken. */
    static long take(long bytes) {
        int first = (int) Thread.currentThread().getId() * TRIES;
        for (int i = 0; i < TRIES && bytes <= BLOCK_BYTES; i++) {
            int block = (first + i) & (BLOCKS - 1);
            if (TAKEN.compareAndSet(block * FLAG_STRIDE, 0, 1)) {
                return START + (long) block * BLOCK_BYTES;
            }
        }
        return 0;
    }

    /** Takes a block back, and tells whether it was one of these. */
    static boolean give(long address) {
        if (address < START || address >= START + (long) BLOCKS * BLOCK_BYTES) {
            return false;
        }
        TAKEN.setRelease((int) (address - START) / BLOCK_BYTES * FLAG_STRIDE, 0);
        return true;
    }
}
