package io.berth.impl.call.bind;

import io.berth.impl.support.Handles;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/** A type that can also come from C, as a result or as a callback's argument. */
interface ResultType extends ParameterType {
    MethodHandle LIFT = Handles.virtual(MethodHandles.lookup(), "lift", Object.class, Source.class, long.class);

    /** Returns the Java value of a {@linkplain Linker word}. */
    @Nullable
    Object lift(Source source, long word);

    /** Returns {@link #lift} as a handle that boxes nothing. */
    default MethodHandle lifting() {
        return LIFT.bindTo(this);
    }
}
