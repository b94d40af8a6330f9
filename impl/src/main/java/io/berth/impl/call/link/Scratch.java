package io.berth.impl.call.link;

import java.nio.ByteBuffer;

/**
 * A little memory in this process that one call at a time uses for its copies. Unlike a block for each call, it takes no atomic
 * operation to get and no search for its window.
 */
public final class Scratch extends Window {
    public static final int BYTES = 4096;

    Scratch(long start, ByteBuffer bytes) {
        super(start, bytes);
    }

    public boolean contains(long address) {
        return address >= start() && address < start() + BYTES;
    }
}
