package io.berth.impl.call.op;

import io.berth.api.op.DataType;
import io.berth.impl.call.link.PrimitiveArrays;
import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.Map;

/** Copies numbers between native memory and the arrays and buffers that users give. */
final class Values {
    /** A window is a buffer, whose size is an int. */
    private static final int CHUNK_BYTES = 1 << 30;

    private static final Map<Class<?>, Class<?>> BUFFERS = Map.of(
            ByteBuffer.class, byte.class,
            ShortBuffer.class, short.class,
            IntBuffer.class, int.class,
            LongBuffer.class, long.class,
            FloatBuffer.class, float.class,
            DoubleBuffer.class, double.class);

    private Values() {}

    /** Returns the size of one element of the container, or 0 for a string. */
    static int requireFit(DataType type, Class<?> container) {
        Class<?> element = container.isArray()
                ? container.componentType()
                : BUFFERS.entrySet().stream()
                        .filter(each -> each.getKey().isAssignableFrom(container))
                        .<Class<?>>map(Map.Entry::getValue)
                        .findAny()
                        .orElse(Object.class);
        if (type == DataType.STRING && (element == String.class || element == byte[].class)) {
            return 0;
        }
        if (type.bytes() > 0 && element == byte.class) {
            return 1;
        }
        if (type.bytes() > 0 && element == type.carrier()) {
            return type == DataType.COMPLEX64 || type == DataType.COMPLEX128 ? type.bytes() / 2 : type.bytes();
        }
        throw new IllegalArgumentException(container.getSimpleName() + " cannot hold " + type
                + (type.carrier() == void.class
                        ? ": a handle has no elements to copy"
                        : "; use " + (type == DataType.STRING ? "String" : type.carrier()) + "[]"));
    }

    static int lengthOf(Object container) {
        return container instanceof Buffer buffer ? buffer.remaining() : Array.getLength(container);
    }

    /** Copies a whole container, whose fit has been checked, to or from an address. */
    static void copy(Heap heap, long address, Object container, int elementBytes, boolean toMemory) {
        int length = lengthOf(container);
        for (int done = 0; done < length; ) {
            int step = Math.min(length - done, CHUNK_BYTES / elementBytes);
            ByteBuffer memory = heap.view(address + (long) done * elementBytes, step * elementBytes);
            if (container instanceof boolean[] flags) {
                copyFlags(memory, flags, done, toMemory);
            } else {
                Buffer whole = PrimitiveArrays.wrapped(container);
                PrimitiveArrays.copy(memory, whole.slice(whole.position() + done, step), toMemory);
            }
            done += step;
        }
        if (container instanceof Buffer buffer) {
            buffer.position(buffer.limit());
        }
    }

    private static void copyFlags(ByteBuffer memory, boolean[] flags, int first, boolean toMemory) {
        for (int i = 0; i < memory.limit(); i++) {
            if (toMemory) {
                memory.put(i, (byte) (flags[first + i] ? 1 : 0));
            } else {
                flags[first + i] = memory.get(i) != 0;
            }
        }
    }
}
