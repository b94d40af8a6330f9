package io.berth.impl.ffi;

import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Objects;

/** Copies arrays of numbers to and from C. */
public final class PrimitiveArrays {
    private static final Map<Class<?>, Integer> ELEMENT_BYTES = Map.of(
            byte[].class,
            Byte.BYTES,
            short[].class,
            Short.BYTES,
            int[].class,
            Integer.BYTES,
            long[].class,
            Long.BYTES,
            float[].class,
            Float.BYTES,
            double[].class,
            Double.BYTES);

    private PrimitiveArrays() {}

    public static int sizeOf(Object array) {
        return sizeOf(array, Objects.requireNonNull(ELEMENT_BYTES.get(array.getClass())));
    }

    public static int sizeOf(Object array, int elementBytes) {
        long bytes = (long) Array.getLength(array) * elementBytes;
        if (bytes > Integer.MAX_VALUE) {
            throw new IllegalArgumentException("an array of " + bytes + " bytes is past the limit of 2 GiB for a copy");
        }
        return (int) bytes;
    }

    /** Copies a whole array, out to memory or in from it. */
    public static Buffer copy(ByteBuffer memory, Object array, boolean out) {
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
