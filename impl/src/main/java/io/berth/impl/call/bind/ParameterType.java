package io.berth.impl.call.bind;

import io.berth.impl.call.link.Layout;
import io.berth.impl.support.Handles;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/** How a Java argument reaches C. */
interface ParameterType {
    MethodHandle LOWER = Handles.virtual(MethodHandles.lookup(), "lower", long.class, Frame.class, Object.class);

    Layout layout();

    /** Returns the {@linkplain Linker word} of a value, or throws if C cannot be given it. */
    long lower(Frame frame, @Nullable Object value);

    /** Returns {@link #lower} as a handle that boxes nothing. If it has no use for the frame, it takes the value alone. */
    default MethodHandle lowering() {
        return LOWER.bindTo(this);
    }

    /** Tells whether values of this type belong to one generation. */
    default boolean needsLease() {
        return false;
    }
}
