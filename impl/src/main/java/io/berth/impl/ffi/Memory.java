package io.berth.impl.ffi;

import java.nio.Buffer;
import java.nio.ByteBuffer;

/** Memory that C can see. */
public interface Memory {
    /** Returns zeroed memory with the alignment of {@code malloc}, or zero if there is none. */
    long allocate(long bytes);

    void free(long address);

    /** Returns a window in native byte order. Making it touches no memory. */
    ByteBuffer view(long address, int bytes);

    /** Returns the address of a direct buffer's first element. */
    long addressOf(Buffer buffer);
}
