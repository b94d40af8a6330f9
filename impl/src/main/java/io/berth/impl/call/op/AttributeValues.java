package io.berth.impl.call.op;

import io.berth.api.op.Attribute;
import io.berth.api.op.DataType;
import io.berth.api.op.Shape;
import io.berth.impl.support.Text;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns what a caller gives for an attribute into what an adapter sees. Faults throw IllegalArgumentException. */
final class AttributeValues {
    private AttributeValues() {}

    static Object convert(Attribute attribute, @Nullable Object given) {
        Object value = attribute.list()
                ? elements(given).stream()
                        .map(each -> single(attribute.kind(), each))
                        .toList()
                : single(attribute.kind(), given);
        requireAllowed(attribute, value);
        return value;
    }

    static void requireAllowed(Attribute attribute, Object value) {
        List<?> values = attribute.list() ? (List<?>) value : List.of(value);
        for (Object each : values) {
            Object comparable = each instanceof byte[] bytes ? new String(bytes, StandardCharsets.UTF_8) : each;
            if (!attribute.allowed().isEmpty() && !attribute.allowed().contains(comparable)) {
                throw new IllegalArgumentException("is " + comparable + ", and must be "
                        + (attribute.allowed().size() > 1 ? "one of " : "") + Text.join(attribute.allowed()));
            }
        }
        Long minimum = attribute.minimum();
        if (minimum != null && attribute.list() && values.size() < minimum) {
            throw new IllegalArgumentException("has " + values.size() + " elements, and needs at least " + minimum);
        }
        if (minimum != null && value instanceof Long number && number < minimum) {
            throw new IllegalArgumentException("is " + number + ", and must be at least " + minimum);
        }
    }

    private static List<?> elements(@Nullable Object given) {
        if (given instanceof Collection<?> collection) {
            return new ArrayList<>(collection);
        }
        if (given == null || !given.getClass().isArray()) {
            throw wrong(given, "a list or an array");
        }
        return IntStream.range(0, Array.getLength(given))
                .mapToObj(i -> Array.get(given, i))
                .toList();
    }

    private static Object single(Attribute.Kind kind, @Nullable Object given) {
        return switch (kind) {
            case INT, AXIS -> whole(given);
            case FLOAT -> as(Number.class, given, "a number").doubleValue();
            case BOOL -> as(Boolean.class, given, "true or false");
            case STRING -> given instanceof byte[] bytes ? bytes.clone() : as(String.class, given, "a string");
            case FUNCTION -> as(String.class, given, "the name of a function");
            case TYPE -> given instanceof String name ? typeNamed(name) : as(DataType.class, given, "a type");
            case SHAPE -> given instanceof Shape ? given : shape(given);
            case TENSOR -> snapshot(as(CpuTensor.class, given, "a tensor in main memory"));
        };
    }

    private static DataType typeNamed(String name) {
        try {
            return DataType.of(name);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("is wrong: " + e.getMessage(), e);
        }
    }

    private static Shape shape(@Nullable Object given) {
        List<Long> sizes = elements(given).stream().map(AttributeValues::whole).toList();
        if (sizes.stream().anyMatch(size -> size < -1)) {
            throw wrong(given, "a shape: sizes of 0 or more, or -1 for unknown");
        }
        return new Shape(sizes);
    }

    /** Nobody closes the copy; it goes with the op. */
    private static CpuTensor snapshot(CpuTensor tensor) {
        try {
            return tensor.toHost();
        } catch (IllegalStateException closed) {
            throw new IllegalArgumentException("is a tensor that has been closed", closed);
        }
    }

    private static long whole(@Nullable Object given) {
        try {
            return new BigDecimal(as(Number.class, given, "a whole number").toString()).longValueExact();
        } catch (ArithmeticException | NumberFormatException e) {
            throw wrong(given, "a whole number of 64 bits");
        }
    }

    private static <T> T as(Class<T> type, @Nullable Object given, String wanted) {
        if (!type.isInstance(given)) {
            throw wrong(given, wanted);
        }
        return type.cast(given);
    }

    private static IllegalArgumentException wrong(@Nullable Object given, String wanted) {
        String shown =
                given != null && given.getClass().isArray() ? elements(given).toString() : String.valueOf(given);
        return new IllegalArgumentException(
                "is " + (given instanceof String ? "'" + shown + "'" : shown) + ", and must be " + wanted);
    }
}
