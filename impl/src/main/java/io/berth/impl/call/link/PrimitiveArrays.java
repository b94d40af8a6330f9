package io.berth.impl.call.link;

import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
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

    /** Returns an array as a buffer, and a buffer as it is. */
    public static Buffer wrapped(Object container) {
        if (container instanceof byte[] values) {
            return ByteBuffer.wrap(values);
        } else if (container instanceof short[] values) {
            return ShortBuffer.wrap(values);
        } else if (container instanceof int[] values) {
            return IntBuffer.wrap(values);
        } else if (container instanceof long[] values) {
            return LongBuffer.wrap(values);
        } else if (container instanceof float[] values) {
            return FloatBuffer.wrap(values);
        }
        return container instanceof double[] values ? DoubleBuffer.wrap(values) : (Buffer) container;
    }

    /** Copies a whole array, or what remains of a buffer, to or from a window of exactly that size. */
    public static Buffer copy(ByteBuffer memory, Object container, boolean toMemory) {
        Buffer part = wrapped(container);
        if (part instanceof ShortBuffer values) {
            return toMemory ? memory.asShortBuffer().put(values) : values.put(memory.asShortBuffer());
        } else if (part instanceof IntBuffer values) {
            return toMemory ? memory.asIntBuffer().put(values) : values.put(memory.asIntBuffer());
        } else if (part instanceof LongBuffer values) {
            return toMemory ? memory.asLongBuffer().put(values) : values.put(memory.asLongBuffer());
        } else if (part instanceof FloatBuffer values) {
            return toMemory ? memory.asFloatBuffer().put(values) : values.put(memory.asFloatBuffer());
        } else if (part instanceof DoubleBuffer values) {
            return toMemory ? memory.asDoubleBuffer().put(values) : values.put(memory.asDoubleBuffer());
        }
        return toMemory ? memory.put((ByteBuffer) part) : ((ByteBuffer) part).put(memory);
    }
}
