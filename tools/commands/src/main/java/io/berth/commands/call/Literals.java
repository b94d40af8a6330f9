package io.berth.commands.call;

import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Converts between text and the Java values that carry C's. Whatever is printed can be read back. */
final class Literals {
    private static final Pattern INTEGER = Pattern.compile("([+-]?)(?:0[xX](\\p{XDigit}{1,32})|(\\d{1,40}))");
    private static final Pattern REAL = Pattern.compile("[+-]?(?:\\d++\\.?+\\d*+|\\.\\d++)(?:[eE][+-]?\\d++)?");
    private static final int QUOTED_LENGTH = 40;

    /** The powers of ten between which a real is printed without an exponent, as in JavaScript. */
    private static final int MIN_PLAIN_EXPONENT = -6;

    private static final int MAX_PLAIN_EXPONENT = 20;

    private Literals() {}

    static Object parse(Scalar type, String text) {
        return switch (type) {
            case BOOL -> bool(text);
            case FLOAT -> (float) real(type, text);
            case DOUBLE -> real(type, text);
            case INT8, UINT8 -> integer(type, text).byteValue();
            case INT16, UINT16 -> integer(type, text).shortValue();
            case INT32, UINT32 -> integer(type, text).intValue();
            case INT64, UINT64, LONG, UNSIGNED_LONG -> integer(type, text).longValue();
        };
    }

    static Object parseArray(Scalar element, String text) {
        if (!text.startsWith("[") || !text.endsWith("]")) {
            throw refusal(text, "is not an array; write it like [1,2,3], or NULL");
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
            case FLOAT, DOUBLE -> printReal((Number) value);
            default -> type.valueOf(((Number) value).longValue()).toString();
        };
    }

    static String printArray(Scalar element, Object array) {
        StringJoiner text = new StringJoiner(",", "[", "]");
        IntStream.range(0, Array.getLength(array)).forEach(i -> text.add(print(element, Array.get(array, i))));
        return text.toString();
    }

    static IllegalArgumentException refusal(String text, String cause) {
        String quoted = text.length() > QUOTED_LENGTH ? text.substring(0, QUOTED_LENGTH) + "..." : text;
        return new IllegalArgumentException("'" + quoted + "' " + cause);
    }

    private static boolean bool(String text) {
        return switch (text) {
            case "true", "1" -> true;
            case "false", "0" -> false;
            default -> throw refusal(text, "is not a bool; write true or false");
        };
    }

    private static BigInteger integer(Scalar type, String text) {
        Matcher literal = INTEGER.matcher(text);
        if (literal.matches()) {
            BigInteger value = literal.group(2) != null
                    ? new BigInteger(literal.group(1) + literal.group(2), 16)
                    : new BigInteger(text);
            if (value.compareTo(type.min()) >= 0 && value.compareTo(type.max()) <= 0) {
                return value;
            }
        }
        throw refusal(text, "is not an integer from " + type.min() + " to " + type.max());
    }

    private static double real(Scalar type, String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "nan" -> Double.NaN;
            case "inf", "infinity" -> Double.POSITIVE_INFINITY;
            case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
            default -> finite(type, text);
        };
    }

    private static double finite(Scalar type, String text) {
        if (!REAL.matcher(text).matches()) {
            throw refusal(text, "is not a number; write it like 2, -0.5 or 1e-3");
        }
        double value = type == Scalar.FLOAT ? Float.parseFloat(text) : Double.parseDouble(text);
        if (Double.isInfinite(value)) {
            throw refusal(text, "is too large for a " + type.carrier() + "; write Infinity if that is meant");
        }
        return value;
    }

    private static String printReal(Number value) {
        String java = value.toString();
        if (!Double.isFinite(value.doubleValue())) {
            return java;
        }
        if (java.equals("-0.0")) {
            return "-0";
        }
        BigDecimal digits = new BigDecimal(java).stripTrailingZeros();
        int exponent = digits.precision() - digits.scale() - 1;
        return exponent >= MIN_PLAIN_EXPONENT && exponent <= MAX_PLAIN_EXPONENT
                ? digits.toPlainString()
                : digits.toString().replace('E', 'e');
    }
}
