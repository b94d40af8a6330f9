package io.berth.impl.call.bind;

import io.berth.impl.call.link.Layout;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** How a Java argument reaches C. */
interface ParameterType {
    /** A way to pass an argument with no frame, and so with no boxing where there is nothing to convert. */
    record Shortcut(Layout layout, @Nullable UnaryOperator<@Nullable Object> conversion) {}

    Layout layout();

    /** Returns the boxed carrier of {@link #layout}, or throws if C cannot be given this value. */
    Object lower(@Nullable Object value, Frame frame);

    default @Nullable Shortcut shortcut() {
        return null;
    }

    /** Tells whether values of this type belong to one generation. */
    default boolean needsLease() {
        return false;
    }
}
