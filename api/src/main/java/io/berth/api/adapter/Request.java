package io.berth.api.adapter;

import io.berth.api.op.DataType;
import io.berth.api.op.OpSpec;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Describes a call, apart from the elements of its tensors.
 *
 * @param op what is called
 * @param attributes those that were given, inferred or have a known default, as {@link io.berth.api.op.Attribute.Kind}
 *     says. An axis is not negative, and a tensor is an {@link Operand}.
 * @param inputs for each of the op's inputs, its tensors
 * @param outputs for each of the op's outputs, what follows from its description
 */
public record Request(OpSpec op, Map<String, Object> attributes, List<List<Form>> inputs, List<Form> outputs) {
    /**
     * What is known of a tensor. An input's type and shape always are.
     *
     * @param type null if it is not known, or if the tensors of a list differ
     * @param shape null if it is not known
     */
    public record Form(@Nullable DataType type, @Nullable List<Long> shape) {}
}
