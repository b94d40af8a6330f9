package io.berth.impl.call.link;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;

/** A stretch of native memory, with a view for each type of element. Every access is absolute, so threads may share it. */
public sealed class Window permits Scratch {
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

    public long start() {
        return start;
    }

    /** Returns the whole stretch. The caller may use only its absolute methods. */
    public ByteBuffer bytes() {
        return bytes;
    }

    public int offsetOf(long address) {
        return (int) (address - start);
    }

    LongBuffer words() {
        return longs;
    }

    /** Returns where an aligned address is in {@link #words}. */
    int indexOf(long address) {
        return offsetOf(address) >> 3;
    }

    ByteBuffer slice(long address, int count) {
        return bytes.slice(offsetOf(address), count).order(ByteOrder.nativeOrder());
    }

    long wordAt(long address) {
        return longs.get(indexOf(address));
    }

    void putWord(long address, long word) {
        longs.put(indexOf(address), word);
    }

    int textLength(long address, int limit) {
        int first = offsetOf(address);
        for (int i = 0; i < limit; i++) {
            if (bytes.get(first + i) == 0) {
                return i;
            }
        }
        return limit;
    }

    /** Returns the first offset, up to an end, at which the words of two stretches differ; or else that end. */
    int firstDifference(long address, Window other, long otherAddress, int end) {
        int own = indexOf(address);
        int theirs = other.indexOf(otherAddress);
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
        int offset = offsetOf(address);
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

    /** Tells whether some bytes differ from as many in another window. */
    public boolean differs(long address, Window other, long otherAddress, int count) {
        for (int i = 0; i < count; i++) {
            if (bytes.get(offsetOf(address) + i) != other.bytes.get(other.offsetOf(otherAddress) + i)) {
                return true;
            }
        }
        return false;
    }

    /** Zeroes whole words at an aligned address. */
    public void clear(long address, int count) {
        int first = indexOf(address);
        for (int word = 0; word < count / Long.BYTES; word++) {
            longs.put(first + word, 0);
        }
    }

    public void copy(long address, Window source, long from, int count) {
        bytes.put(offsetOf(address), source.bytes, source.offsetOf(from), count);
    }
}
