package io.berth.impl.call.op;

import io.berth.api.BackendException;
import io.berth.impl.call.link.Memory;
import java.nio.ByteBuffer;

/** Aligned blocks of native memory, of any size. */
public interface Heap {
    int ALIGNMENT = 64;

    /**
     * Returns a block whose bytes may hold anything. Even an empty one has an address of its own.
     *
     * @throws BackendException if there is not that much memory
     */
    long allocate(long bytes);

    /** As {@link #allocate}, filled with zeros. */
    long allocateZeroed(long bytes);

    /** Takes the size that the block was asked for with. */
    void free(long address, long bytes);

    /** Returns the memory that the blocks lie in. */
    Memory memory();

    /** Returns a window in native byte order. */
    default ByteBuffer view(long address, int bytes) {
        return memory().view(address, bytes);
    }

    /** Gives everything back as soon as the last block has been freed. */
    void close();

    static BackendException exhausted(long bytes) {
        return new BackendException(
                "cannot allocate " + bytes + " bytes of native memory; close the tensors that are no longer needed");
    }
}
