package io.berth.impl.call.link;

import io.berth.impl.support.Handles;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/** Passes a primitive array where it lies. Null is {@code NULL}. */
final class ArrayArguments {
    static final MethodHandle IN_PLACE = find("inPlace", MemorySegment.class, Object.class);

    private ArrayArguments() {}

    static MemorySegment inPlace(@Nullable Object array) {
        if (array == null) {
            return MemorySegment.NULL;
        } else if (array instanceof byte[] bytes) {
            return MemorySegment.ofArray(bytes);
        } else if (array instanceof short[] shorts) {
            return MemorySegment.ofArray(shorts);
        } else if (array instanceof int[] ints) {
            return MemorySegment.ofArray(ints);
        } else if (array instanceof long[] longs) {
            return MemorySegment.ofArray(longs);
        } else if (array instanceof float[] floats) {
            return MemorySegment.ofArray(floats);
        }
        return MemorySegment.ofArray((double[]) array);
    }

    private static MethodHandle find(String name, Class<?> result, Class<?>... parameters) {
        return Handles.ownStatic(MethodHandles.lookup(), name, result, parameters);
    }
}
