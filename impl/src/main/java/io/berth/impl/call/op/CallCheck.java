package io.berth.impl.call.op;

import io.berth.api.OpException;
import io.berth.api.adapter.Request;
import io.berth.api.op.Argument;
import io.berth.api.op.Attribute;
import io.berth.api.op.DataType;
import io.berth.api.op.OpSpec;
import io.berth.impl.support.Text;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Checks one call against its op's description, and works out what follows from it. */
final class CallCheck {
    private final OpSpec op;
    private final Map<String, Object> attributes = new HashMap<>();

    /** What gave each attribute its value, for messages. */
    private final Map<String, String> origins = new HashMap<>();

    private final ShapePattern.Bindings bindings = new ShapePattern.Bindings();

    private CallCheck(OpSpec op) {
        this.op = op;
    }

    /** Takes a list for each of the op's inputs. */
    static Request request(OpSpec op, Map<String, Object> given, List<List<Request.Form>> inputs) {
        if (op.unsupported() != null) {
            throw new OpException(op.name(), OpException.UNSUPPORTED, op.unsupported());
        }
        return new CallCheck(op).run(given, inputs);
    }

    static OpException invalid(String op, String cause) {
        return new OpException(op, OpException.INVALID_ARGUMENT, cause);
    }

    static Attribute attributeOf(OpSpec op, String name) {
        return op.attribute(name).orElseThrow(() -> {
            List<String> names = op.attributes().stream().map(Attribute::name).toList();
            return invalid(
                    op.name(),
                    "has no attribute '" + name + "'; it has " + (names.isEmpty() ? "none" : Text.join(names)));
        });
    }

    private Request run(Map<String, Object> given, List<List<Request.Form>> inputs) {
        // They were converted for an earlier generation, perhaps, which may have allowed more.
        given.forEach((name, value) -> set(attributeOf(op, name), value, "attribute " + name));
        for (int i = 0; i < inputs.size(); i++) {
            checkTypes(op.inputs().get(i), inputs.get(i));
        }
        op.attributes().forEach(this::complete);
        for (int i = 0; i < inputs.size(); i++) {
            checkShapes(op.inputs().get(i), inputs.get(i));
        }
        op.attributes().stream()
                .filter(each -> each.kind() == Attribute.Kind.AXIS)
                .forEach(this::resolveAxis);
        return new Request(
                op,
                Map.copyOf(attributes),
                inputs,
                op.outputs().stream().map(this::formOf).toList());
    }

    private void checkTypes(Argument input, List<Request.Form> tensors) {
        String subject = "input " + input.name();
        if (input.countAttribute() != null) {
            infer(input.countAttribute(), (long) tensors.size(), "the length of " + subject);
        }
        List<DataType> types = tensors.stream().map(Request.Form::type).toList();
        String attribute = input.typeAttribute();
        if (attribute != null && attributeOf(op, attribute).list()) {
            infer(attribute, types, "the type of " + subject);
            return;
        }
        for (int i = 0; i < types.size(); i++) {
            String element = input.list() ? subject + "[" + i + "]" : subject;
            if (attribute != null) {
                infer(attribute, types.get(i), "the type of " + element);
            } else if (input.type() != null && input.type() != types.get(i)) {
                throw invalid(
                        op.name(), "the type of " + element + " is " + types.get(i) + ", and must be " + input.type());
            }
        }
    }

    private void infer(String name, Object value, String origin) {
        Object known = attributes.get(name);
        if (known == null) {
            set(attributeOf(op, name), value, origin);
        } else if (!known.equals(value)) {
            throw invalid(
                    op.name(), origin + " is " + value + ", and must be " + known + " as " + origins.get(name) + " is");
        }
    }

    private void set(Attribute attribute, Object value, String origin) {
        try {
            AttributeValues.requireAllowed(attribute, value);
        } catch (IllegalArgumentException e) {
            throw invalid(op.name(), origin + " " + e.getMessage());
        }
        attributes.put(attribute.name(), value);
        origins.put(attribute.name(), origin);
    }

    private void complete(Attribute attribute) {
        String name = attribute.name();
        if (attribute.defaultValue() != null) {
            attributes.putIfAbsent(name, attribute.defaultValue());
        }
        if (attribute.required() && !attributes.containsKey(name)) {
            throw invalid(
                    op.name(),
                    "attribute " + name + " must be given"
                            + (op.infers(name) ? ", since its list of inputs is empty" : ""));
        }
        if (attribute.kind() == Attribute.Kind.INT && attributes.get(name) instanceof Long size) {
            bindings.bind(name, size, "the attributes");
        }
    }

    private void checkShapes(Argument input, List<Request.Form> tensors) {
        if (input.shape() != null) {
            ShapePattern pattern = ShapePattern.parse(input.shape());
            for (Request.Form tensor : tensors) {
                pattern.match(Objects.requireNonNull(tensor.shape()), "input " + input.name(), bindings)
                        .ifPresent(flaw -> {
                            throw invalid(
                                    op.name(),
                                    "input " + input.name() + " has the shape " + tensor.shape() + ", and " + flaw);
                        });
            }
        }
    }

    private void resolveAxis(Attribute attribute) {
        if (attributes.get(attribute.name()) instanceof Long axis) {
            int rank = bindings.run().size();
            if (axis < -rank || axis >= rank) {
                throw invalid(
                        op.name(),
                        "attribute " + attribute.name() + " is " + axis + ", and "
                                + (rank == 0 ? "a scalar has no axis" : "must be from " + -rank + " to " + (rank - 1)));
            }
            attributes.put(attribute.name(), axis < 0 ? axis + rank : axis);
        }
    }

    private Request.Form formOf(Argument output) {
        DataType type =
                output.typeAttribute() != null && attributes.get(output.typeAttribute()) instanceof DataType chosen
                        ? chosen
                        : output.type();
        List<Long> shape = output.shape() == null
                ? null
                : ShapePattern.parse(output.shape()).shape(bindings, attributes);
        if (shape != null && shape.stream().anyMatch(size -> size < 0)) {
            throw invalid(op.name(), "the attributes give output " + output.name() + " the impossible shape " + shape);
        }
        return new Request.Form(type, shape);
    }
}
