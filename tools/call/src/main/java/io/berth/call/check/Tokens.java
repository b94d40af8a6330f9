package io.berth.call.check;

import io.berth.call.text.JsonStrings;
import io.berth.call.text.Numerals;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;

/** Splits a printed result into brackets and values. Commas, colons and spaces only separate those. */
final class Tokens {
    private static final String OPENING = "[{";
    private static final String CLOSING = "]}";

    private Tokens() {}

    /** Returns a string in its one JSON spelling, and a boolean as 1 or 0, since libraries differ in which they give. */
    static List<String> of(String text) {
        List<String> tokens = new ArrayList<>();
        int at = 0;
        while (at < text.length()) {
            char c = text.charAt(at);
            int end = at + 1;
            if (c == '"' || c == '\'') {
                end = JsonStrings.endOf(text, at);
                if (end < 0) {
                    throw Numerals.refusal(text.substring(at), "has no closing quote");
                }
                tokens.add(JsonStrings.quote(JsonStrings.unquote(text.substring(at, end))));
            } else if (isBracket(c)) {
                tokens.add(String.valueOf(c));
            } else if (!separates(c)) {
                while (end < text.length() && !isBracket(text.charAt(end)) && !separates(text.charAt(end))) {
                    end++;
                }
                tokens.add(number(text.substring(at, end)));
            }
            at = end;
        }
        return tokens;
    }

    static void requireBalance(List<String> tokens) {
        Deque<String> awaited = new ArrayDeque<>();
        for (String token : tokens) {
            if (OPENING.contains(token)) {
                awaited.push(String.valueOf(CLOSING.charAt(OPENING.indexOf(token))));
            } else if (CLOSING.contains(token) && !token.equals(awaited.poll())) {
                throw new IllegalArgumentException("its answer has a " + token + " that closes nothing");
            }
        }
        if (!awaited.isEmpty()) {
            throw new IllegalArgumentException("its answer lacks a " + awaited.peek());
        }
    }

    static boolean isNumber(String token) {
        return Numerals.isInteger(token) || Numerals.isReal(token);
    }

    private static String number(String word) {
        if (isNumber(word)) {
            return word;
        }
        return switch (word.toLowerCase(Locale.ROOT)) {
            case "true" -> "1";
            case "false" -> "0";
            default ->
                throw Numerals.refusal(
                        word,
                        word.startsWith("#")
                                ? "starts a comment, which needs a line of its own"
                                : "is no number, true, false, or string in double quotes");
        };
    }

    private static boolean isBracket(char c) {
        return OPENING.indexOf(c) >= 0 || CLOSING.indexOf(c) >= 0;
    }

    private static boolean separates(char c) {
        return c == ',' || c == ':' || Character.isWhitespace(c);
    }
}
