package io.berth.call.op;

import static io.berth.api.op.DataType.BFLOAT16;
import static io.berth.api.op.DataType.BOOL;
import static io.berth.api.op.DataType.FLOAT16;
import static io.berth.api.op.DataType.FLOAT32;
import static io.berth.api.op.DataType.FLOAT64;
import static io.berth.api.op.DataType.INT32;
import static io.berth.api.op.DataType.INT64;
import static io.berth.api.op.DataType.STRING;
import static io.berth.api.op.DataType.UINT64;

import io.berth.api.op.DataType;
import io.berth.call.tensor.Elements;
import io.berth.call.tensor.Literal;
import io.berth.call.tensor.Literal.Kind;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Chooses the one type of operands that have to agree. */
final class TypeChoice {
    private TypeChoice() {}

    /**
     * Returns the type of a file or a prefix if there is one, or else the most usual one that holds every literal with
     * all its digits, or else the widest that they fit.
     *
     * @param allowed empty for any
     */
    static DataType of(List<Operand> operands, List<DataType> allowed) {
        Optional<DataType> stated =
                operands.stream().map(Operand::type).filter(Objects::nonNull).findFirst();
        if (stated.isPresent()) {
            return stated.get();
        }
        List<Literal> literals =
                operands.stream().map(operand -> ((Typed) operand).literal()).toList();
        Kind widest = literals.stream()
                .map(Literal::kind)
                .max(Comparator.naturalOrder())
                .orElse(Kind.EMPTY);
        List<DataType> candidates = Stream.concat(
                        usual(widest).stream().filter(type -> allowed.isEmpty() || allowed.contains(type)),
                        allowed.stream())
                .toList();
        List<DataType> fitting = candidates.stream()
                .filter(type -> literals.stream().allMatch(literal -> literal.fits(type)))
                .toList();
        // If none fits, the first one gives the error.
        return fitting.stream()
                .filter(type -> literals.stream().noneMatch(literal -> literal.isRoundedBy(type)))
                .findFirst()
                .or(() -> fitting.stream().max(Comparator.comparingInt(type -> new Elements(type).width())))
                .orElse(candidates.get(0));
    }

    private static List<DataType> usual(Kind kind) {
        return switch (kind) {
            case EMPTY -> List.of(FLOAT32, FLOAT64, INT32, INT64);
            case WHOLE -> List.of(INT32, INT64, UINT64, FLOAT32, FLOAT64);
            case REAL -> List.of(FLOAT32, FLOAT64, FLOAT16, BFLOAT16);
            case BOOL -> List.of(BOOL);
            case STRING -> List.of(STRING);
        };
    }
}
