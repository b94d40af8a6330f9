package io.berth.call.check;

import io.berth.call.text.Numerals;
import io.berth.call.text.Printed;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The values that a call must print.
 *
 * @param tolerance how far each float may be off, if the check says so
 */
record Answer(List<String> tokens, OptionalDouble tolerance) {
    private static final Pattern TOLERANCE = Pattern.compile("(?:\\+/?-|\u00b1)\\s*+([^\\s\"'\\]}]*+)$");

    /** No numeral that {@link Numerals} takes for an integer is larger. */
    private static final BigInteger LARGEST = BigInteger.TEN.pow(40);

    /** Reads {@code [0.5,2]} or {@code [0.5,2] +- 1e-3}. */
    static Answer parse(String text) {
        Matcher stated = TOLERANCE.matcher(text);
        boolean tolerant = stated.find();
        List<String> tokens = Tokens.of(tolerant ? text.substring(0, stated.start()) : text);
        Tokens.requireBalance(tokens);
        // This refuses a number that no type holds.
        tokens.stream().filter(Tokens::isNumber).forEach(Answer::real);
        if (!tolerant) {
            return new Answer(tokens, OptionalDouble.empty());
        }
        double tolerance = Numerals.isReal(stated.group(1)) ? real(stated.group(1)) : -1;
        if (!Double.isFinite(tolerance) || tolerance < 0) {
            throw Numerals.refusal(stated.group(), "is no tolerance; write it like +- 1e-3");
        }
        return new Answer(tokens, OptionalDouble.of(tolerance));
    }

    /** Tells whether a result has the same brackets around as many values. */
    boolean hasShapeOf(List<Printed> result) {
        return shapeOf(tokens)
                .equals(shapeOf(valuesOf(result).stream().map(Printed::text).toList()));
    }

    private static List<String> shapeOf(List<String> tokens) {
        return tokens.stream()
                .map(token -> Tokens.isNumber(token) ? "0" : token)
                .toList();
    }

    /** Returns the index of the first token that is wrong, missing or too many. */
    OptionalInt firstDifference(List<Printed> values) {
        int common = Math.min(values.size(), tokens.size());
        for (int i = 0; i < common; i++) {
            if (!agrees(tokens.get(i), values.get(i))) {
                return OptionalInt.of(i);
            }
        }
        return values.size() == tokens.size() ? OptionalInt.empty() : OptionalInt.of(common);
    }

    /** Returns a result with one token in each piece. */
    static List<Printed> valuesOf(List<Printed> result) {
        List<Printed> values = new ArrayList<>();
        result.forEach(piece -> Tokens.of(piece.text()).forEach(token -> values.add(new Printed(token, piece.kind()))));
        return values;
    }

    private boolean agrees(String expected, Printed actual) {
        if (!Tokens.isNumber(expected) || !Tokens.isNumber(actual.text())) {
            return expected.equals(actual.text());
        }
        return switch (actual.kind()) {
            case TEXT, EXACT -> isSameInteger(expected, actual.text());
            case FLOAT16 -> isClose(real(expected), real(actual.text()), 1e-2);
            // A float has several spellings, and Java's releases differ in which they print.
            case FLOAT32 -> isClose(single(expected), single(actual.text()), 1e-5);
            case FLOAT64 -> isClose(real(expected), real(actual.text()), 1e-9);
        };
    }

    /** Nothing but zero is within a fraction of zero, so there the fraction is taken of one. */
    private boolean isClose(double expected, double actual, double fraction) {
        if (!Double.isFinite(expected) || !Double.isFinite(actual)) {
            return Double.compare(expected, actual) == 0;
        }
        return Math.abs(actual - expected) <= tolerance.orElse(fraction * (expected == 0 ? 1 : Math.abs(expected)));
    }

    private static boolean isSameInteger(String expected, String actual) {
        if (Numerals.isInteger(expected)) {
            return integer(expected).equals(integer(actual));
        }
        try {
            return new BigDecimal(expected).compareTo(new BigDecimal(integer(actual))) == 0;
        } catch (NumberFormatException notFinite) {
            return false;
        }
    }

    private static BigInteger integer(String token) {
        return Numerals.integer(token, LARGEST.negate(), LARGEST);
    }

    private static double real(String token) {
        return Numerals.isReal(token)
                ? Numerals.real(token, "float64", Double::parseDouble)
                : integer(token).doubleValue();
    }

    /** A number past the range of a float stays what it is, so that it does not agree with an infinity. */
    private static double single(String token) {
        double value = real(token);
        return Float.isFinite((float) value) ? (float) value : value;
    }
}
