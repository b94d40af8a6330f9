package io.berth.call.tensor;

import io.berth.api.op.DataType;
import io.berth.api.op.Tensor;
import io.berth.call.tensor.Literal.Kind;
import io.berth.call.text.JsonStrings;
import io.berth.call.text.Numerals;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads JSON arrays, and what Python prints for lists. Gson cannot: it takes NaN for the string "NaN", and lets
 * {@code [1,,2]} through in the mode that takes NaN at all.
 */
final class LiteralParser {
    private static final Pattern PREFIX = Pattern.compile("\\s*+(\\w++)(?:\\[([\\d,\\s]*+)])?+\\s*+:");
    private static final Pattern WORD = Pattern.compile("[^\\s,\\[\\]]++");

    private final String text;
    private final List<String> values = new ArrayList<>();
    private Kind kind = Kind.EMPTY;
    private int at;

    LiteralParser(String text) {
        this.text = text;
    }

    Literal literal() {
        Matcher prefix = PREFIX.matcher(text);
        boolean prefixed = prefix.lookingAt();
        DataType type = prefixed ? DataType.of(prefix.group(1)) : null;
        at = prefixed ? prefix.end() : 0;
        List<Long> shape = value(0);
        if (skipSpace()) {
            throw malformed("has more after its end");
        }
        if (type != null && prefix.group(2) != null) {
            shape = reshaped(shape, prefix.group(2), type);
        }
        return new Literal(type, shape, kind, List.copyOf(values));
    }

    private List<Long> reshaped(List<Long> written, String dimensions, DataType type) {
        List<Long> shape = new ArrayList<>();
        if (!dimensions.isBlank()) {
            Arrays.stream(dimensions.split(",", -1)).forEach(size -> shape.add(Numerals.int64(size.strip())));
        }
        if (shape.size() > Tensor.MAX_RANK) {
            throw tooDeep();
        }
        if (Elements.isComplex(type)) {
            shape.add(2L);
        }
        BigInteger count = shape.stream().map(BigInteger::valueOf).reduce(BigInteger.ONE, BigInteger::multiply);
        if (!count.equals(BigInteger.valueOf(values.size()))) {
            throw Numerals.refusal(text, "has " + values.size() + " values, but its shape takes " + count);
        }
        boolean flat = written.size() <= 1 || (Elements.isComplex(type) && written.size() == 2 && written.get(1) == 2);
        // Brackets cannot show the dimensions after an empty one.
        List<Long> shown = shape.contains(0L) ? shape.subList(0, shape.indexOf(0L) + 1) : shape;
        if (!flat && !written.equals(shown)) {
            throw Numerals.refusal(
                    text,
                    "has brackets of shape " + written + ", but its prefix asks for " + shape
                            + "; correct one of them, or write the values as one flat array");
        }
        return shape;
    }

    /** Reads an array or a scalar, and returns its shape. */
    private List<Long> value(int depth) {
        if (!take('[')) {
            scalar();
            return List.of();
        }
        if (depth == Tensor.MAX_RANK) {
            throw tooDeep();
        }
        List<Long> inner = List.of();
        long count = 0;
        boolean separated = true;
        while (!take(']')) {
            if (!skipSpace()) {
                throw malformed("lacks a ] (quote it for the shell if it has spaces)");
            }
            if (!separated) {
                throw malformed("lacks a comma");
            }
            List<Long> item = value(depth + 1);
            if (count++ > 0 && !item.equals(inner)) {
                throw malformed("is ragged: an item of shape " + item + " follows one of shape " + inner);
            }
            inner = item;
            separated = take(',');
        }
        List<Long> shape = new ArrayList<>(List.of(count));
        shape.addAll(inner);
        return shape;
    }

    private void scalar() {
        Matcher word = WORD.matcher(text).region(at, text.length());
        if (!word.lookingAt()) {
            throw malformed("lacks a value");
        }
        char first = text.charAt(at);
        if (first == '"' || first == '\'') {
            add(Kind.STRING, string());
            return;
        }
        add(kindOf(word.group()), word.group());
        at = word.end();
    }

    private static Kind kindOf(String word) {
        if (Numerals.isInteger(word)) {
            return Kind.WHOLE;
        }
        if (Numerals.isReal(word)) {
            return Kind.REAL;
        }
        if (word.equalsIgnoreCase("true") || word.equalsIgnoreCase("false")) {
            return Kind.BOOL;
        }
        throw Numerals.refusal(word, "is no number, true, false, or string in double quotes");
    }

    private String string() {
        int end = JsonStrings.endOf(text, at);
        if (end < 0) {
            throw malformed("has a string with no closing quote");
        }
        try {
            String string = JsonStrings.unquote(text.substring(at, end));
            at = end;
            return string;
        } catch (IllegalArgumentException e) {
            throw malformed("has a string with a backslash that starts no JSON escape");
        }
    }

    private void add(Kind added, String value) {
        if (isNumber(kind) && isNumber(added)) {
            kind = added == Kind.REAL ? added : kind;
        } else if (kind == Kind.EMPTY || kind == added) {
            kind = added;
        } else {
            throw malformed("mixes kinds of value; a tensor holds only numbers, only booleans or only strings");
        }
        values.add(value);
    }

    private static boolean isNumber(Kind kind) {
        return kind == Kind.WHOLE || kind == Kind.REAL;
    }

    private boolean take(char expected) {
        boolean there = skipSpace() && text.charAt(at) == expected;
        if (there) {
            at++;
        }
        return there;
    }

    /** Tells whether anything is left. */
    private boolean skipSpace() {
        while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
            at++;
        }
        return at < text.length();
    }

    private IllegalArgumentException tooDeep() {
        return Numerals.refusal(text, "has more than " + Tensor.MAX_RANK + " dimensions");
    }

    private IllegalArgumentException malformed(String cause) {
        return Numerals.refusal(text, cause + ", at character " + (at + 1));
    }
}
