package io.berth.impl.call.bind;

import io.berth.impl.call.link.PrimitiveArrays;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Copies Java arrays to and from C arrays of one type. A null element is written as zeros, for C to fill in. */
record Elements(ValueType type) {
    int sizeOf(Object array) {
        return PrimitiveArrays.sizeOf(array, type.size());
    }

    void write(ByteBuffer memory, int offset, Object array, Frame frame) {
        if (type instanceof ScalarType.Plain) {
            PrimitiveArrays.copy(window(memory, offset, array), array, true);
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
            PrimitiveArrays.copy(window(memory, offset, array), array, false);
            return;
        }
        for (int i = 0, length = Array.getLength(array); i < length; i++) {
            Array.set(array, i, type.read(memory, offset + i * type.size(), source));
        }
    }

    private ByteBuffer window(ByteBuffer memory, int offset, Object array) {
        return memory.slice(offset, sizeOf(array)).order(ByteOrder.nativeOrder());
    }
}
