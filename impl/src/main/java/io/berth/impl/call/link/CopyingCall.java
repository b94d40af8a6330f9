package io.berth.impl.call.link;

import static java.lang.invoke.MethodHandles.dropArguments;
import static java.lang.invoke.MethodType.methodType;

import io.berth.impl.support.Handles;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Passes a primitive array to a function in this process, as one of the {@link ArrayCopies}. Null is {@code NULL}. */
final class CopyingCall {
    private static final MethodHandle COPY_IN =
            Handles.ownStatic(MethodHandles.lookup(), "copyIn", long.class, Memory.class, Object.class);
    private static final MethodHandle COPY_BACK =
            Handles.ownStatic(MethodHandles.lookup(), "copyBack", void.class, Memory.class, long.class, Object.class);

    private CopyingCall() {}

    /** Returns a call that takes an array in the place of an address. */
    static MethodHandle of(Memory memory, MethodHandle call, int position, Class<?> array) {
        MethodType wanted = call.type().changeParameterType(position, array);
        // From here on the arguments are the copy's address, and then the wanted ones.
        MethodType withCopy = wanted.insertParameterTypes(0, long.class);
        int[] order = IntStream.range(0, wanted.parameterCount())
                .map(i -> i == position ? 0 : i + 1)
                .toArray();
        MethodHandle body = MethodHandles.permuteArguments(call, withCopy, order);
        MethodHandle copyBack = MethodHandles.permuteArguments(
                COPY_BACK.bindTo(memory).asType(methodType(void.class, long.class, array)),
                withCopy.changeReturnType(void.class),
                0,
                position + 1);
        MethodHandle copyIn = dropArguments(
                COPY_IN.bindTo(memory).asType(methodType(long.class, array)),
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

    static long copyIn(Memory memory, @Nullable Object array) {
        return ArrayCopies.lend(memory, array);
    }

    static void copyBack(Memory memory, long copy, @Nullable Object array) {
        try {
            ArrayCopies.writeBack(memory, copy, array);
        } finally {
            memory.free(copy);
        }
    }
}
