package io.berth.impl.call.link;

import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;

/** A stretch of native memory, with a view for each type of element. Every access is absolute, so threads may share it. */
public final class Window {
    private final long start;
    private final ByteBuffer bytes;
    private final ShortBuffer shorts;
    private final IntBuffer ints;
    private final LongBuffer longs;
    private final FloatBuffer floats;
    private final DoubleBuffer doubles;

    Window(long start, ByteBuffer bytes) {
        this.start = start;
        this.bytes = bytes;
        shorts = bytes.asShortBuffer();
        ints = bytes.asIntBuffer();
        longs = bytes.asLongBuffer();
        floats = bytes.asFloatBuffer();
        doubles = bytes.asDoubleBuffer();
    }

    long start() {
        return start;
    }

    long wordAt(long address) {
        return bytes.getLong((int) (address - start));
    }

    /** Returns the first offset, up to an end, at which the words of two stretches differ; or else that end. */
    int firstDifference(long address, Window other, long otherAddress, int end) {
        int own = (int) (address - start) / Long.BYTES;
        int theirs = (int) (otherAddress - other.start) / Long.BYTES;
        // With indices of this plain form, the JIT compiler checks the bounds once.
        for (int word = 0; word < end / Long.BYTES; word++) {
            if (longs.get(own + word) != other.longs.get(theirs + word)) {
                return word * Long.BYTES;
            }
        }
        return end;
    }

    /** Copies some elements of an array to an address that is aligned for them. */
    void put(long address, Object array, int first, int count) {
        int offset = (int) (address - start);
        if (array instanceof double[] values) {
            doubles.put(offset / Double.BYTES, values, first, count);
        } else if (array instanceof float[] values) {
            floats.put(offset / Float.BYTES, values, first, count);
        } else if (array instanceof long[] values) {
            longs.put(offset / Long.BYTES, values, first, count);
        } else if (array instanceof int[] values) {
            ints.put(offset / Integer.BYTES, values, first, count);
        } else if (array instanceof short[] values) {
            shorts.put(offset / Short.BYTES, values, first, count);
        } else {
            bytes.put(offset, (byte[]) array, first, count);
        }
    }

    void copy(long address, Window source, long from, int count) {
        bytes.put((int) (address - start), source.bytes, (int) (from - source.start), count);
    }
}
