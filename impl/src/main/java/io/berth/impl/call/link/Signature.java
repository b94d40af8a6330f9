package io.berth.impl.call.link;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A C function's type. One with a struct by value is not variadic, reads no {@code errno} and has no {@link Layout.InPlace}
 * array.
 *
 * @param result null for {@code void}
 * @param firstVariadic the position of the first value that C's {@code ...} takes, or {@link #NOT_VARIADIC}. If it is the
 *     position after the last parameter, each call brings a {@link VariadicList}.
 * @param critical whether it is short and never calls Java
 */
public record Signature(
        @Nullable Layout result, List<Layout> parameters, int firstVariadic, boolean errno, boolean critical) {
    public static final int NOT_VARIADIC = -1;

    public Signature(@Nullable Layout result, List<Layout> parameters) {
        this(result, parameters, NOT_VARIADIC, false, false);
    }

    public Signature withParameters(List<Layout> others) {
        return new Signature(result, others, firstVariadic, errno, critical);
    }

    public boolean isVariadic() {
        return firstVariadic != NOT_VARIADIC;
    }

    public boolean takesList() {
        return firstVariadic == parameters.size();
    }

    public boolean returnsStruct() {
        return result instanceof Layout.Struct;
    }

    public boolean passesStructs() {
        return returnsStruct() || parameters.stream().anyMatch(Layout.Struct.class::isInstance);
    }

    /** Tells whether a call is no more than its parameters and a result in one register. */
    boolean isPlain() {
        return !passesStructs() && !takesList() && !errno;
    }

    /**
     * Returns the type of a downcall's handle. It returns a word, which for {@code void} means nothing, and takes in this order:
     *
     * <ol>
     *   <li>if the result is a struct, the address at which to store it, which is also what it returns;
     *   <li>a word for each parameter, or an {@code Object} for one that is in place;
     *   <li>the address of the list, if it takes one;
     *   <li>an {@code int[]} to store {@code errno} in, if it reads that.
     * </ol>
     *
     * The memory of a struct is aligned to 16 bytes, and padded to whole words.
     */
    public MethodType handleType() {
        List<Class<?>> types = new ArrayList<>();
        if (returnsStruct()) {
            types.add(long.class);
        }
        parameters.forEach(parameter -> types.add(parameter instanceof Layout.InPlace ? Object.class : long.class));
        if (takesList()) {
            types.add(long.class);
        }
        if (errno) {
            types.add(int[].class);
        }
        return methodType(long.class, types);
    }

    /** Returns the Java primitives of a signature that has only scalars. */
    MethodType carriers() {
        return methodType(
                result instanceof Scalar scalar ? scalar.carrier() : void.class,
                parameters.stream()
                        .<Class<?>>map(parameter -> ((Scalar) parameter).carrier())
                        .toList());
    }
}
