package io.berth.api.op;

import org.jspecify.annotations.Nullable;

/**
 * An input or an output of an op.
 *
 * @param name unique among the op's inputs, or among its outputs
 * @param doc plain text or Markdown; it may be empty
 * @param type its one type, if it has one
 * @param typeAttribute the attribute that holds its type. One that holds a list of types gives each tensor of a list
 *     its own. With neither this nor a type, any type will do.
 * @param list whether it is any number of tensors, and not one
 * @param countAttribute the attribute that holds the length of the list, if one does
 * @param shape its dimensions as {@code berth.h} spells them, such as {@code m,k} or {@code ...}; null for any
 */
public record Argument(
        String name,
        String doc,
        @Nullable DataType type,
        @Nullable String typeAttribute,
        boolean list,
        @Nullable String countAttribute,
        @Nullable String shape) {}
