package io.berth.impl.marshal;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Copies Java arrays to and from C arrays of one type. A null element is written as zeros, for C to fill in. */
record Elements(ValueType type) {
    int sizeOf(Object array) {
        long bytes = (long) Array.getLength(array) * type.size();
        if (bytes > Integer.MAX_VALUE) {
            throw new IllegalArgumentException("an array of " + bytes + " bytes is past the limit of 2 GiB for a copy");
        }
        return (int) bytes;
    }

    void write(ByteBuffer memory, int offset, Object array, Frame frame) {
        if (type instanceof ScalarType.Plain) {
            copyPlain(window(memory, offset, array), array, true);
            return;
        }
        for (int i = 0, length = Array.getLength(array); i < length; i++) {
            Object element = Array.get(array, i);
            if (element == null) {
                memory.put(offset + i * type.size(), new byte[type.size()]);
            } else {
                type.write(memory, offset + i * type.size(), element, frame);
            }
        }
    }

    void read(ByteBuffer memory, int offset, Object array, Source source) {
        if (type instanceof ScalarType.Plain) {
            copyPlain(window(memory, offset, array), array, false);
            return;
        }
        for (int i = 0, length = Array.getLength(array); i < length; i++) {
            Array.set(array, i, type.read(memory, offset + i * type.size(), source));
        }
    }

    private ByteBuffer window(ByteBuffer memory, int offset, Object array) {
        return memory.slice(offset, sizeOf(array)).order(ByteOrder.nativeOrder());
    }

    private static Object copyPlain(ByteBuffer memory, Object array, boolean out) {
        if (array instanceof byte[] bytes) {
            return out ? memory.put(bytes) : memory.get(bytes);
        } else if (array instanceof short[] shorts) {
            return out
                    ? memory.asShortBuffer().put(shorts)
                    : memory.asShortBuffer().get(shorts);
        } else if (array instanceof int[] ints) {
            return out ? memory.asIntBuffer().put(ints) : memory.asIntBuffer().get(ints);
        } else if (array instanceof long[] longs) {
            return out
                    ? memory.asLongBuffer().put(longs)
                    : memory.asLongBuffer().get(longs);
        } else if (array instanceof float[] floats) {
            return out
                    ? memory.asFloatBuffer().put(floats)
                    : memory.asFloatBuffer().get(floats);
        }
        double[] doubles = (double[]) array;
        return out
                ? memory.asDoubleBuffer().put(doubles)
                : memory.asDoubleBuffer().get(doubles);
    }
}
