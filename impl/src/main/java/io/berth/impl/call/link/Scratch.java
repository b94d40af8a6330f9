package io.berth.impl.call.link;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * A little memory in this process that one call at a time uses for its copies, and that goes when this object does. Unlike a
 * block of the heap, it takes no atomic operation to get and no search for its window.
 */
public final class Scratch extends Window {
    public static final int BYTES = 4096;

    private static final int ALIGNMENT = 16;

    private Scratch(Memory memory, ByteBuffer bytes) {
        super(memory.addressOf(bytes), bytes);
    }

    static Scratch in(Memory memory) {
        return new Scratch(
                memory,
                ByteBuffer.allocateDirect(BYTES + ALIGNMENT)
                        .alignedSlice(ALIGNMENT)
                        .order(ByteOrder.nativeOrder()));
    }

    public boolean contains(long address) {
        return address >= start() && address < start() + BYTES;
    }
}
