package io.berth.api.op;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A parameter of an op that is not a tensor input.
 *
 * @param name unique among the op's attributes
 * @param doc plain text or Markdown; it may be empty
 * @param kind of its value, or of each element of its list
 * @param list whether its value is a {@code List}
 * @param required whether it has no default. One that {@linkplain OpSpec#infers follows from the inputs} need not be
 *     given even so.
 * @param defaultValue null if it is required, or if only the backend knows the default
 * @param allowed the values that it or its elements may have; empty for any
 * @param minimum the least integer, or the least length of a list
 */
public record Attribute(
        String name,
        String doc,
        Kind kind,
        boolean list,
        boolean required,
        @Nullable Object defaultValue,
        List<Object> allowed,
        @Nullable Long minimum) {

    /** Copies the allowed values. */
    public Attribute {
        allowed = List.copyOf(allowed);
    }

    /** What a value is. The class named is the one that a catalogue and an adapter see; a caller may give others. */
    public enum Kind {
        /** A {@code Long}. A caller may give any whole number. */
        INT,
        /** A {@code Double}. A caller may give any number. */
        FLOAT,
        /** A {@code Boolean}. */
        BOOL,
        /** A {@code String}, or a {@code byte[]} where a caller gave one. */
        STRING,
        /** A {@link DataType}. A caller may give its name. */
        TYPE,
        /** A {@link Shape}. A caller may give the dimensions as an array or a list. */
        SHAPE,
        /** A {@link Tensor} in main memory, which is copied when it is given. */
        TENSOR,
        /** The name of a function that the backend knows, a {@code String}. */
        FUNCTION,
        /** A {@code Long} that chooses one dimension of the run {@code ...}; a negative one counts from the end. */
        AXIS
    }
}
