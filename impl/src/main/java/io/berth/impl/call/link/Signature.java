package io.berth.impl.call.link;

import java.lang.invoke.MethodType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A C function's type. One with a struct by value is not variadic, reads no {@code errno} and has no
 * {@link Layout.Contents}; a variadic one has no {@code Contents} either.
 *
 * @param result null for {@code void}
 * @param critical whether it is short and never calls Java, so that a linker may pass arrays in place; such a one reads
 *     no {@code errno}
 */
public record Signature(
        @Nullable Layout result, List<Layout> parameters, boolean variadic, boolean errno, boolean critical) {
    public Signature(@Nullable Layout result, List<Layout> parameters, boolean variadic, boolean errno) {
        this(result, parameters, variadic, errno, false);
    }

    public boolean passesStructs() {
        return result instanceof Layout.Struct || parameters.stream().anyMatch(Layout.Struct.class::isInstance);
    }

    /** Returns the carriers of the fixed parameters and the result. */
    public MethodType carriers() {
        return MethodType.methodType(
                result == null ? void.class : result.carrier(),
                parameters.stream().<Class<?>>map(Layout::carrier).toList());
    }
}
