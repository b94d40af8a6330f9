package io.berth.call.function;

import io.berth.call.text.Numerals;
import java.lang.reflect.Array;
import java.math.BigInteger;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/** Converts between text and the Java values that carry C's. Whatever is printed can be read back. */
final class Literals {
    private Literals() {}

    static Object parse(Scalar type, String text) {
        return switch (type) {
            case BOOL -> Numerals.bool(text);
            case FLOAT -> (float) Numerals.real(text, "float", Float::parseFloat);
            case DOUBLE -> Numerals.real(text, "double", Double::parseDouble);
            case INT8, UINT8 -> integer(type, text).byteValue();
            case INT16, UINT16 -> integer(type, text).shortValue();
            case INT32, UINT32 -> integer(type, text).intValue();
            case INT64, UINT64, LONG, UNSIGNED_LONG -> integer(type, text).longValue();
        };
    }

    static Object parseArray(Scalar element, String text) {
        if (!text.startsWith("[") || !text.endsWith("]")) {
            throw Numerals.refusal(text, "is not an array; write it like [1,2,3], or NULL");
        }
        String inside = text.substring(1, text.length() - 1);
        String[] items = inside.isBlank() ? new String[0] : inside.split(",", -1);
        Object array = Array.newInstance(element.carrier(), items.length);
        for (int i = 0; i < items.length; i++) {
            Array.set(array, i, parse(element, items[i].strip()));
        }
        return array;
    }

    static String print(Scalar type, Object value) {
        return switch (type) {
            case BOOL -> value.toString();
            case FLOAT, DOUBLE -> Numerals.print((Number) value);
            default -> type.valueOf(((Number) value).longValue()).toString();
        };
    }

    static String printArray(Scalar element, Object array) {
        StringJoiner text = new StringJoiner(",", "[", "]");
        IntStream.range(0, Array.getLength(array)).forEach(i -> text.add(print(element, Array.get(array, i))));
        return text.toString();
    }

    private static BigInteger integer(Scalar type, String text) {
        return Numerals.integer(text, type.min(), type.max());
    }
}
