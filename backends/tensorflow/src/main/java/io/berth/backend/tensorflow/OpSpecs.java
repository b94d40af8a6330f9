package io.berth.backend.tensorflow;

import com.google.protobuf.InvalidProtocolBufferException;
import io.berth.api.BackendException;
import io.berth.api.op.Argument;
import io.berth.api.op.Attribute;
import io.berth.api.op.Attribute.Kind;
import io.berth.api.op.OpSpec;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.tensorflow.proto.OpDef;
import org.tensorflow.proto.OpList;

/** Turns TensorFlow's op definitions into Berth's. */
final class OpSpecs {
    private static final String LIST = "list(";

    private OpSpecs() {}

    /** Decodes an {@code OpList}. */
    static List<OpSpec> decode(byte[] opList) {
        try {
            List<OpDef> ops = OpList.parseFrom(opList).getOpList();
            Obsolescence obsolescence = new Obsolescence(ops);
            Manual manual = new Manual();
            return ops.stream()
                    .map(op -> spec(manual.complete(op), obsolescence))
                    .toList();
        } catch (InvalidProtocolBufferException | IllegalArgumentException e) {
            throw new BackendException("has a list of ops that does not decode: " + e.getMessage(), e);
        }
    }

    private static OpSpec spec(OpDef op, Obsolescence obsolescence) {
        return new OpSpec(
                op.getName(),
                (op.getSummary() + "\n\n" + op.getDescription()).strip(),
                op.getInputArgList().stream().map(OpSpecs::argument).toList(),
                op.getOutputArgList().stream().map(OpSpecs::argument).toList(),
                op.getAttrList().stream().map(each -> attribute(op, each)).toList(),
                op.hasDeprecation() ? op.getDeprecation().getExplanation() : null,
                obsolescence.refusal(op));
    }

    private static Argument argument(OpDef.ArgDef argument) {
        boolean mixed = !argument.getTypeListAttr().isEmpty();
        String count = orNull(argument.getNumberAttr());
        return new Argument(
                argument.getName(),
                argument.getDescription(),
                Types.of(argument.getTypeValue()),
                mixed ? argument.getTypeListAttr() : orNull(argument.getTypeAttr()),
                mixed || count != null,
                count,
                null);
    }

    private static Attribute attribute(OpDef op, OpDef.AttrDef attribute) {
        String type = attribute.getType();
        boolean list = type.startsWith(LIST) && type.endsWith(")");
        Kind kind = switch (list ? type.substring(LIST.length(), type.length() - 1) : type) {
            case "int" -> Kind.INT;
            case "float" -> Kind.FLOAT;
            case "bool" -> Kind.BOOL;
            case "string" -> Kind.STRING;
            case "type" -> Kind.TYPE;
            case "shape" -> Kind.SHAPE;
            case "tensor" -> Kind.TENSOR;
            case "func" -> Kind.FUNCTION;
            default ->
                throw new IllegalArgumentException("the attribute %s of %s has the unknown type '%s'"
                        .formatted(attribute.getName(), op.getName(), type));
        };
        return new Attribute(
                attribute.getName(),
                attribute.getDescription(),
                kind,
                list,
                !attribute.hasDefaultValue(),
                attribute.hasDefaultValue() ? AttrValues.decode(attribute.getDefaultValue()) : null,
                AttrValues.elements(attribute.getAllowedValues().getList()).stream()
                        .filter(Objects::nonNull)
                        .toList(),
                attribute.getHasMinimum() ? attribute.getMinimum() : null);
    }

    private static @Nullable String orNull(String name) {
        return name.isEmpty() ? null : name;
    }
}
