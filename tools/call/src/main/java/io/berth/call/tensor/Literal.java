package io.berth.call.tensor;

import io.berth.api.op.DataType;
import io.berth.api.op.Tensor;
import io.berth.api.op.Tensors;
import io.berth.call.text.Numerals;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A tensor as it was typed.
 *
 * @param type what its prefix names, if it has one
 * @param shape of its arrays, or what its prefix gives. For a complex type, the last dimension is the pair of parts.
 * @param values in row-major order, with strings unquoted
 */
public record Literal(@Nullable DataType type, List<Long> shape, Kind kind, List<String> values) {
    /** What the values look like. */
    public enum Kind {
        EMPTY,
        WHOLE,
        REAL,
        BOOL,
        STRING
    }

    /**
     * Reads {@code [[1,2],[3,4]]}, {@code float64:[1,2]} or {@code float32[0,3]:[]}.
     *
     * @throws IllegalArgumentException if the text is malformed
     */
    public static Literal parse(String text) {
        return new LiteralParser(text).literal();
    }

    /** Returns a scalar that holds a string. */
    public static Literal of(String string) {
        return new Literal(null, List.of(), Kind.STRING, List.of(string));
    }

    /** Tells whether a type can hold the values. */
    public boolean fits(DataType candidate) {
        try {
            encode(candidate);
            return true;
        } catch (IllegalArgumentException e) {
            return false;
        }
    }

    /** Tells whether a type that the values fit would lose digits of one. */
    public boolean isRoundedBy(DataType candidate) {
        return rounded(candidate).findAny().isPresent();
    }

    /** Refuses an integer that a type would change into another, unless the literal itself names the type. */
    public void requireExactIntegers(DataType chosen) {
        if (type == null && fits(chosen)) {
            rounded(chosen).filter(Numerals::isInteger).findFirst().ifPresent(value -> {
                throw Numerals.refusal(
                        value,
                        "has no exact " + chosen + "; put " + chosen + ": before the literal to have it rounded");
            });
        }
    }

    private Stream<String> rounded(DataType candidate) {
        return candidate.bytes() == 0 ? Stream.empty() : values.stream().filter(new Elements(candidate)::rounds);
    }

    /** Returns it as a tensor of a type, or says why that type cannot hold it. */
    public Tensor toTensor(DataType chosen, Tensors tensors) {
        Object elements = encode(chosen);
        int rank = Elements.isComplex(chosen) && endsInPairs() ? shape.size() - 1 : shape.size();
        return tensors.copyOf(
                chosen,
                elements,
                shape.stream().limit(rank).mapToLong(Long::longValue).toArray());
    }

    private Object encode(DataType chosen) {
        if (chosen == DataType.RESOURCE || chosen == DataType.VARIANT) {
            throw new IllegalArgumentException(
                    "a " + chosen + " is a handle, which only another op can give: use Java");
        }
        if (kind != Kind.EMPTY && (kind == Kind.STRING) != (chosen == DataType.STRING)) {
            throw new IllegalArgumentException(
                    kind == Kind.STRING
                            ? "it takes " + chosen + ", not a string"
                            : "it takes a string; write one in double quotes");
        }
        if (chosen == DataType.STRING) {
            for (String value : values) {
                if (!StandardCharsets.UTF_8.newEncoder().canEncode(value)) {
                    throw Numerals.refusal(value, "has half of a surrogate pair, which UTF-8 cannot hold");
                }
            }
            return values.toArray(String[]::new);
        }
        if (Elements.isComplex(chosen) && kind != Kind.EMPTY && !endsInPairs()) {
            throw new IllegalArgumentException("write each " + chosen + " as [real,imaginary]");
        }
        Elements elements = new Elements(chosen);
        byte[] bytes = new byte[values.size() * elements.width()];
        ByteBuffer to = Elements.view(bytes);
        values.forEach(value -> elements.parse(value, to));
        return bytes;
    }

    private boolean endsInPairs() {
        return !shape.isEmpty() && shape.get(shape.size() - 1) == 2;
    }
}
