package io.berth.commands.verify;

import io.berth.api.op.Attribute;
import io.berth.api.op.DataType;
import io.berth.api.op.OpSpec;
import io.berth.call.tensor.Elements;
import io.berth.commands.verify.Sample.Form;
import io.berth.commands.verify.StandardOp.Expected;
import io.berth.commands.verify.Trial.Values;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Compares a standard op with {@link StandardOp}. */
final class ReferenceCheck {
    private static final String AXIS = "axis";

    private ReferenceCheck() {}

    static String run(Caller mainMemory, OpSpec op, StandardOp standard) {
        checkSignature(op, standard);
        Set<DataType> compared = EnumSet.noneOf(DataType.class);
        Set<DataType> left = EnumSet.noneOf(DataType.class);
        List<Caller> callers = mainMemory.everywhere();
        int cases = 0;
        for (Trial shapes : Trials.of(op, standard.patterns())) {
            DataType type = shapes.forms().get(0).type();
            List<Values> kinds = kindsOfValues(standard, type);
            (kinds.isEmpty() ? left : compared).add(type);
            for (Values kind : shapes.elements() == 0 ? kinds.stream().limit(1).toList() : kinds) {
                Trial trial = shapes.with(kind);
                List<Sample> inputs = trial.inputs();
                int rank = trial.forms().get(0).shape().size();
                long axis = (Long) trial.attributes().getOrDefault(AXIS, rank - 1L);
                StandardOp.Result expected = standard.apply(inputs, (int) axis);
                for (Caller caller : callers) {
                    compare(
                            caller.describe(trial),
                            caller.call(trial, inputs, null).get(0),
                            type,
                            expected);
                    cases++;
                }
            }
        }
        if (cases == 0) {
            throw new Inapplicable("there is no reference for " + left);
        }
        return cases + " cases agree with Java's, in " + compared
                + (left.isEmpty() ? "" : "; no reference for " + left);
    }

    private static void checkSignature(OpSpec op, StandardOp standard) {
        int inputs = standard.patterns().size();
        if (op.inputs().size() != inputs || op.outputs().size() != 1) {
            throw new Violation("the standard " + op.name() + " has " + inputs + " input" + (inputs == 1 ? "" : "s")
                    + " and one output; give an op that does something else another name");
        }
        if (standard.hasAxis()
                && op.attribute(AXIS)
                        .filter(axis -> axis.kind() == Attribute.Kind.AXIS)
                        .filter(axis -> Long.valueOf(-1).equals(axis.defaultValue()))
                        .isEmpty()) {
            throw new Violation("the standard " + op.name() + " has a BERTH_ATTRIBUTE_AXIS named axis, by default -1");
        }
    }

    private static List<Values> kindsOfValues(StandardOp standard, DataType type) {
        if (type == DataType.BOOL || Elements.isComplex(type)) {
            return List.of();
        }
        if (!new Elements(type).isReal()) {
            return standard == StandardOp.SOFTMAX ? List.of() : List.of(Values.MIXED);
        }
        return standard == StandardOp.SOFTMAX
                ? List.of(Values.MIXED, Values.LARGE, Values.NAN, Values.INFINITE)
                : List.of(Values.MIXED, Values.NAN, Values.INFINITE);
    }

    private static void compare(String subject, Sample output, DataType type, StandardOp.Result expected) {
        Form form = new Form(type, expected.shape());
        if (!output.form().equals(form)) {
            throw new Violation(subject, "gave " + output.form() + ", where the reference gives " + form);
        }
        // As the type has them, so that integers wrap.
        Sample rounded = Sample.of(
                form, expected.elements().stream().mapToDouble(Expected::value).toArray());
        double[] wanted = rounded.numbers();
        double[] got = output.numbers();
        for (int i = 0; i < got.length; i++) {
            boolean close = Double.isFinite(wanted[i])
                    ? Math.abs(got[i] - wanted[i])
                            <= tolerance(type, expected.elements().get(i).slack())
                    : Double.compare(got[i], wanted[i]) == 0;
            if (!close) {
                throw new Violation(
                        subject,
                        "element %d is %s, where the reference gives %s"
                                .formatted(i, output.print(i), rounded.print(i)));
            }
        }
    }

    /** Includes the least normal number, since devices flush what is below it to zero. */
    private static double tolerance(DataType type, double slack) {
        return switch (type) {
            case FLOAT16 -> slack * 0x1p-10 + 0x1p-14;
            case BFLOAT16 -> slack * 0x1p-7 + Float.MIN_NORMAL;
            case FLOAT32 -> slack * 0x1p-23 + Float.MIN_NORMAL;
            case FLOAT64 -> slack * 0x1p-52 + Double.MIN_NORMAL;
            default -> 0;
        };
    }
}
