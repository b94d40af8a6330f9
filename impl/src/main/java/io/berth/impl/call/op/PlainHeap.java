package io.berth.impl.call.op;

import io.berth.impl.call.link.Memory;

/** Blocks of a linker's memory. */
public record PlainHeap(@Override Memory memory) implements Heap {
    @Override
    public long allocate(long bytes) {
        return allocateZeroed(bytes);
    }

    /** The block's own address lies just before the aligned one. */
    @Override
    public long allocateZeroed(long bytes) {
        long padded = bytes + ALIGNMENT + Long.BYTES;
        long block = padded < 0 ? 0 : memory.allocate(padded);
        if (block == 0) {
            throw Heap.exhausted(bytes);
        }
        long aligned = (block + Long.BYTES + ALIGNMENT - 1) & -ALIGNMENT;
        view(aligned - Long.BYTES, Long.BYTES).putLong(block);
        return aligned;
    }

    @Override
    public void free(long address, long bytes) {
        memory.free(view(address - Long.BYTES, Long.BYTES).getLong());
    }

    @Override
    public void close() {}
}
