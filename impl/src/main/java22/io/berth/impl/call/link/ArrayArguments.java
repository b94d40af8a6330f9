package io.berth.impl.call.link;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Passes a primitive array where it lies. Null is {@code NULL}. */
final class ArrayArguments {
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
}
