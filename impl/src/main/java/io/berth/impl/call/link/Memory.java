package io.berth.impl.call.link;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.util.function.Consumer;

/** Memory that C can see. */
public interface Memory {
    int MAX_WINDOW_BYTES = 1 << 20;

    /** Returns zeroed memory with the alignment of {@code malloc}, or zero if there is none. */
    long allocate(long bytes);

    /** As {@link #allocate}, for someone who will write every byte. */
    default long allocateUninitialised(long bytes) {
        return allocate(bytes);
    }

    void free(long address);

    /** Returns a window that holds some bytes which were allocated here, at most {@link #MAX_WINDOW_BYTES}. */
    default Window window(long address, int bytes) {
        return new Window(address, view(address, bytes));
    }

    /** Returns a window in native byte order. Making it touches no memory. */
    ByteBuffer view(long address, int bytes);

    /** Tells whether C runs in another process. Only what was allocated here can then be viewed. */
    default boolean isRemote() {
        return false;
    }

    /** Returns the bytes at any address that C sees. */
    default ByteBuffer read(long address, int bytes) {
        return view(address, bytes);
    }

    /** As {@link #read}, for text: the result may end at the first NUL, and nothing after that is touched. */
    default ByteBuffer readText(long address, int limit) {
        return view(address, limit);
    }

    /** Has all the bytes at any address that C sees written. */
    default void write(long address, int bytes, Consumer<ByteBuffer> writer) {
        writer.accept(view(address, bytes));
    }

    /** Copies between two places that C sees, and that do not overlap. */
    default void copy(long to, long from, long bytes) {
        for (long done = 0; done < bytes; done += 1 << 30) {
            int step = (int) Math.min(bytes - done, 1 << 30);
            view(to + done, step).put(view(from + done, step));
        }
    }

    /** Returns the address of a direct buffer's first element. */
    long addressOf(Buffer buffer);
}
