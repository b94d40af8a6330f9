package io.berth.impl.call.link;

import static java.lang.invoke.MethodHandles.insertArguments;
import static java.lang.invoke.MethodHandles.permuteArguments;
import static java.lang.invoke.MethodType.methodType;

import io.berth.impl.os.Platform;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A call through the JNI stub that passes its arguments as those of a native method, and so costs what JNI does.
 *
 * <p>On Linux, integers and floating-point numbers each take their own registers in order, so it does not matter how a function
 * mixes them. On Windows it does, and only calls without floating-point arguments come this way.
 */
final class RegisterCall {
    private static final int FEW_INTEGERS = 3;
    private static final int INTEGERS = 6;
    private static final int FLOATS = 8;

    private RegisterCall() {}

    static boolean fits(Signature signature) {
        List<Layout> parameters = signature.parameters();
        long floats = parameters.stream().filter(Layout::isFloatingPoint).count();
        return signature.isPlain()
                && parameters.stream().allMatch(Scalar.class::isInstance)
                && parameters.size() - floats <= INTEGERS
                && floats <= (Platform.current() == Platform.WINDOWS ? 0 : FLOATS);
    }

    static MethodHandle of(Signature signature) {
        List<Layout> parameters = signature.parameters();
        int[] integers = IntStream.range(0, parameters.size())
                .filter(i -> !parameters.get(i).isFloatingPoint())
                .toArray();
        int[] floats = IntStream.range(0, parameters.size())
                .filter(i -> parameters.get(i).isFloatingPoint())
                .toArray();
        Layout result = signature.result();
        boolean floatResult = result != null && result.isFloatingPoint();
        if (floats.length == 0 && !floatResult) {
            MethodHandle call = integers.length <= FEW_INTEGERS
                    ? stub("ofThree", long.class, FEW_INTEGERS, 0)
                    : stub("ofSix", long.class, INTEGERS, 0);
            return withZeros(call, 1 + integers.length, call.type().parameterCount());
        }
        // A float lies in the low half of its register, as it does in its word. So every word can go as a double.
        MethodHandle call = Words.inPlaceOfNumbers(
                floatResult
                        ? stub("toFloat", double.class, INTEGERS, FLOATS)
                        : stub("toInteger", long.class, INTEGERS, FLOATS));
        call = withZeros(call, 1 + INTEGERS + floats.length, 1 + INTEGERS + FLOATS);
        call = withZeros(call, 1 + integers.length, 1 + INTEGERS);
        int[] order = IntStream.concat(
                        IntStream.of(0),
                        IntStream.concat(IntStream.of(integers), IntStream.of(floats)).map(i -> i + 1))
                .toArray();
        return permuteArguments(call, call.type(), order);
    }

    private static MethodHandle withZeros(MethodHandle call, int from, int to) {
        return insertArguments(call, from, Collections.nCopies(to - from, 0L).toArray());
    }

    private static MethodHandle stub(String name, Class<?> result, int integers, int floats) {
        MethodType type = methodType(result, Collections.<Class<?>>nCopies(1 + integers, long.class))
                .appendParameterTypes(Collections.<Class<?>>nCopies(floats, double.class));
        try {
            return MethodHandles.lookup().findStatic(JniStub.class, name, type);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(name, e);
        }
    }
}
