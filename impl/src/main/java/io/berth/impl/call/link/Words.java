package io.berth.impl.call.link;

import static java.lang.invoke.MethodHandles.filterArguments;
import static java.lang.invoke.MethodHandles.filterReturnValue;
import static java.lang.invoke.MethodType.methodType;

import io.berth.impl.support.Handles;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.ByteBuffer;

/** Adapts method handles between the words of a {@link Linker} and Java's primitives. */
public final class Words {
    /** {@link Scalar#wordAt}. */
    public static final MethodHandle READ =
            find(Scalar.class, "wordAt", long.class, int.class, ByteBuffer.class, int.class);

    /** {@link Scalar#putWord}. */
    public static final MethodHandle WRITE =
            find(Scalar.class, "putWord", void.class, int.class, ByteBuffer.class, int.class, long.class);

    private static final MethodHandle OF_FLOAT = filterReturnValue(
            find(Float.class, "floatToRawIntBits", int.class, float.class), cast(int.class, long.class));
    private static final MethodHandle OF_DOUBLE = find(Double.class, "doubleToRawLongBits", long.class, double.class);
    private static final MethodHandle TO_FLOAT =
            filterReturnValue(cast(long.class, int.class), find(Float.class, "intBitsToFloat", float.class, int.class));
    private static final MethodHandle TO_DOUBLE = find(Double.class, "longBitsToDouble", double.class, long.class);

    private Words() {}

    /** Returns a handle that makes a word of a number. */
    public static MethodHandle of(Class<?> number) {
        if (number == float.class) {
            return OF_FLOAT;
        }
        return number == double.class ? OF_DOUBLE : cast(number, long.class);
    }

    /** Returns a handle that makes a number of a word. */
    public static MethodHandle to(Class<?> number) {
        if (number == float.class) {
            return TO_FLOAT;
        }
        return number == double.class ? TO_DOUBLE : cast(long.class, number);
    }

    /** Returns a handle that takes and returns words where the given one has numbers. */
    static MethodHandle inPlaceOfNumbers(MethodHandle call) {
        MethodType type = call.type();
        MethodHandle[] conversions = type.parameterList().stream()
                .map(each -> each.isPrimitive() && each != long.class ? to(each) : null)
                .toArray(MethodHandle[]::new);
        MethodHandle onWords = filterArguments(call, 0, conversions);
        return type.returnType() == void.class
                ? onWords.asType(onWords.type().changeReturnType(long.class))
                : filterReturnValue(onWords, of(type.returnType()));
    }

    private static MethodHandle cast(Class<?> from, Class<?> to) {
        return MethodHandles.explicitCastArguments(MethodHandles.identity(long.class), methodType(to, from));
    }

    private static MethodHandle find(Class<?> owner, String name, Class<?> result, Class<?>... parameters) {
        return Handles.ofStatic(MethodHandles.lookup(), owner, name, methodType(result, parameters));
    }
}
