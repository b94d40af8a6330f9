package io.berth.impl.call.bind;

import io.berth.impl.call.link.PrimitiveArrays;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** Copies Java arrays to and from C arrays of one type. A null element is written as zeros, for C to fill in. */
record Elements(ValueType type) {
    /** As {@link Array#get}, which is a slow native method. */
    static @Nullable Object get(Object array, int index) {
        return array instanceof Object[] objects ? objects[index] : Array.get(array, index);
    }

    static void set(Object array, int index, @Nullable Object element) {
        if (array instanceof Object[] objects) {
            objects[index] = element;
        } else {
            Array.set(array, index, element);
        }
    }

    boolean areNumbers() {
        return type instanceof ScalarType.Plain;
    }

    int sizeOf(Object array) {
        return PrimitiveArrays.sizeOf(array, type.size());
    }

    void write(ByteBuffer memory, int offset, Object array, Frame frame) {
        if (areNumbers()) {
            PrimitiveArrays.copy(window(memory, offset, array), array, true);
            return;
        }
        for (int i = 0, length = Array.getLength(array); i < length; i++) {
            Object element = get(array, i);
            if (element == null) {
                memory.put(offset + i * type.size(), new byte[type.size()]);
            } else {
                type.write(frame, memory, offset + i * type.size(), element);
            }
        }
    }

    void read(ByteBuffer memory, int offset, Object array, Source source) {
        if (areNumbers()) {
            PrimitiveArrays.copy(window(memory, offset, array), array, false);
            return;
        }
        for (int i = 0, length = Array.getLength(array); i < length; i++) {
            set(array, i, type.read(source, memory, offset + i * type.size()));
        }
    }

    private ByteBuffer window(ByteBuffer memory, int offset, Object array) {
        return memory.slice(offset, sizeOf(array)).order(ByteOrder.nativeOrder());
    }
}
