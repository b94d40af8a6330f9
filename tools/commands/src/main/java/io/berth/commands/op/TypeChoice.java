package io.berth.commands.op;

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
import io.berth.commands.tensor.Literal;
import io.berth.commands.tensor.Literal.Kind;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Chooses the one type of operands that have to agree. */
final class TypeChoice {
    private TypeChoice() {}

    /**
     * Returns the type of a file or a prefix if there is one, or else the most usual one that holds every literal.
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
        // If none fits, the first one gives the error.
        return candidates.stream()
                .filter(type -> literals.stream().allMatch(literal -> literal.fits(type)))
                .findFirst()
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
