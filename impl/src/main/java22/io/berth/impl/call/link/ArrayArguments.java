package io.berth.impl.call.link;

import static java.lang.invoke.MethodHandles.dropArguments;
import static java.lang.invoke.MethodType.methodType;

import io.berth.impl.support.Handles;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Passes a primitive array where it lies, or as a copy that comes back after the call. Null is {@code NULL}. */
final class ArrayArguments {
    static final MethodHandle IN_PLACE = find("inPlace", MemorySegment.class, Object.class);

    private static final Memory MEMORY = new FfmMemory();
    private static final MethodHandle COPY_IN = find("copyIn", long.class, Object.class);
    private static final MethodHandle COPY_BACK = find("copyBack", void.class, long.class, Object.class);

    private ArrayArguments() {}

    /** Returns a call that takes an array in the place of an address. */
    static MethodHandle copying(MethodHandle call, int position, Class<?> array) {
        MethodType wanted = call.type().changeParameterType(position, array);
        // From here on the arguments are the copy's address, and then the wanted ones.
        MethodType withCopy = wanted.insertParameterTypes(0, long.class);
        int[] order = IntStream.range(0, wanted.parameterCount())
                .map(i -> i == position ? 0 : i + 1)
                .toArray();
        MethodHandle body = MethodHandles.permuteArguments(call, withCopy, order);
        MethodHandle copyBack = MethodHandles.permuteArguments(
                COPY_BACK.asType(methodType(void.class, long.class, array)),
                withCopy.changeReturnType(void.class),
                0,
                position + 1);
        MethodHandle copyIn = dropArguments(
                COPY_IN.asType(methodType(long.class, array)),
                0,
                wanted.parameterList().subList(0, position));
        return MethodHandles.foldArguments(
                MethodHandles.tryFinally(body, cleanUp(copyBack, wanted.returnType())), copyIn);
    }

    /** Gives an action the shape that {@code tryFinally} wants: it takes the exception and the result, and returns that. */
    private static MethodHandle cleanUp(MethodHandle action, Class<?> result) {
        MethodHandle returning = result == void.class
                ? action
                : MethodHandles.collectArguments(MethodHandles.identity(result), 1, action);
        return dropArguments(returning, 0, Throwable.class);
    }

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

    static long copyIn(@Nullable Object array) {
        return PrimitiveArrays.lend(MEMORY, array);
    }

    static void copyBack(long copy, @Nullable Object array) {
        PrimitiveArrays.takeBack(MEMORY, copy, array);
        MEMORY.free(copy);
    }

    private static MethodHandle find(String name, Class<?> result, Class<?>... parameters) {
        return Handles.ownStatic(MethodHandles.lookup(), name, result, parameters);
    }
}
