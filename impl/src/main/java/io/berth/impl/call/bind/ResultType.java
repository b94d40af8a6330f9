package io.berth.impl.call.bind;

import org.jspecify.annotations.Nullable;

/** A type that can also come from C, as a result or as a callback's argument. */
interface ResultType extends ParameterType {
    /** Returns the Java value of a boxed carrier of {@link #layout}. */
    @Nullable
    Object lift(Object carrier, Source source);

    /** Tells whether the carrier is the Java value already. */
    default boolean isPlain() {
        return false;
    }
}
