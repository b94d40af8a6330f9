package io.berth.api.op;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The value of a {@linkplain Attribute.Kind#SHAPE shape attribute}, which may be known only in part.
 *
 * @param dimensions with -1 for a size that is not known; null if not even their number is
 */
public record Shape(@Nullable List<Long> dimensions) {
    /** The shape of which nothing is known. */
    public static final Shape UNKNOWN = new Shape(null);

    /** Copies the dimensions, and refuses a size below -1. */
    public Shape {
        dimensions = dimensions == null ? null : List.copyOf(dimensions);
        if (dimensions != null && dimensions.stream().anyMatch(size -> size < -1)) {
            throw new IllegalArgumentException(dimensions + " is no shape: a size is 0 or more, or -1 for unknown");
        }
    }

    /** Returns the shape with these dimensions. With none, it is a scalar's. */
    public static Shape of(long... dimensions) {
        return new Shape(Arrays.stream(dimensions).boxed().toList());
    }

    @Override
    public String toString() {
        return dimensions == null ? "unknown" : dimensions.toString();
    }
}
