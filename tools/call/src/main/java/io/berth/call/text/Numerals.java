package io.berth.call.text;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.Locale;
import java.util.function.ToDoubleFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads and prints numbers. Whatever is printed can be read back. */
public final class Numerals {
    private static final Pattern INTEGER = Pattern.compile("([+-]?)(?:0[xX](\\p{XDigit}{1,32})|(\\d{1,40}))");
    private static final Pattern REAL = Pattern.compile("[+-]?(?:\\d++\\.?+\\d*+|\\.\\d++)(?:[eE][+-]?\\d++)?");
    private static final Pattern NOT_FINITE = Pattern.compile("(?i)nan|[+-]?inf(?:inity)?");
    private static final int QUOTED_LENGTH = 40;

    /** The powers of ten between which a real is printed without an exponent, as in JavaScript. */
    private static final int MIN_PLAIN_EXPONENT = -6;

    private static final int MAX_PLAIN_EXPONENT = 20;

    private Numerals() {}

    public static boolean isInteger(String text) {
        return INTEGER.matcher(text).matches();
    }

    public static boolean isReal(String text) {
        return REAL.matcher(text).matches() || NOT_FINITE.matcher(text).matches();
    }

    public static boolean bool(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "1" -> true;
            case "false", "0" -> false;
            default -> throw refusal(text, "is not a bool; write true or false");
        };
    }

    public static BigInteger integer(String text, BigInteger min, BigInteger max) {
        Matcher literal = INTEGER.matcher(text);
        if (literal.matches()) {
            BigInteger value = literal.group(2) != null
                    ? new BigInteger(literal.group(1) + literal.group(2), 16)
                    : new BigInteger(text);
            if (value.compareTo(min) >= 0 && value.compareTo(max) <= 0) {
                return value;
            }
        }
        throw refusal(text, "is not an integer from " + min + " to " + max);
    }

    public static long int64(String text) {
        return integer(text, BigInteger.valueOf(Long.MIN_VALUE), BigInteger.valueOf(Long.MAX_VALUE))
                .longValue();
    }

    /**
     * Reads a real number of some type.
     *
     * @param rounding gives the type's nearest value to a decimal, which is not finite past the type's range
     */
    public static double real(String text, String type, ToDoubleFunction<String> rounding) {
        if (NOT_FINITE.matcher(text).matches()) {
            if (text.equalsIgnoreCase("nan")) {
                return Double.NaN;
            }
            return text.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
        }
        if (!REAL.matcher(text).matches()) {
            throw refusal(text, "is not a number; write it like 2, -0.5 or 1e-3");
        }
        double value = rounding.applyAsDouble(text);
        if (!Double.isFinite(value)) {
            throw refusal(text, "is too large for a " + type + "; write Infinity if that is meant");
        }
        return value;
    }

    /**
     * Tells whether rounding has lost nothing of a numeral. An integer must be exact, and any other number must keep
     * the digits that were written.
     */
    public static boolean keeps(String text, double rounded) {
        if (!Double.isFinite(rounded)) {
            return NOT_FINITE.matcher(text).matches();
        }
        BigDecimal written;
        try {
            written = new BigDecimal(text);
        } catch (NumberFormatException e) {
            // Its exponent is past the range of every type.
            return false;
        }
        BigDecimal kept = new BigDecimal(rounded);
        return written.compareTo(isInteger(text) ? kept : kept.round(new MathContext(written.precision()))) == 0;
    }

    /** Prints a {@code Float} or a {@code Double} with no more digits than it needs. */
    public static String print(Number value) {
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

    /** Returns the exception for a text that is wrong, and quotes no more than its start. */
    public static IllegalArgumentException refusal(String text, String cause) {
        String quoted = text.length() > QUOTED_LENGTH ? text.substring(0, QUOTED_LENGTH) + "..." : text;
        return new IllegalArgumentException("'" + quoted + "' " + cause);
    }
}
