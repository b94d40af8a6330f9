package io.berth.call.text;

import java.util.HexFormat;

/** Reads and prints the strings of JSON. The runtime embeds this module, and a JSON library would cost it more than these. */
public final class JsonStrings {
    private static final String ESCAPED = "\"\\\b\f\n\r\t";
    private static final String LETTERS = "\"\\bfnrt";
    private static final int HEX_DIGITS = 4;

    private JsonStrings() {}

    /** Returns a string in double quotes, on one line. */
    public static String quote(String string) {
        StringBuilder json = new StringBuilder("\"");
        for (int at = 0; at < string.length(); at++) {
            char c = string.charAt(at);
            if (ESCAPED.indexOf(c) >= 0) {
                json.append('\\').append(LETTERS.charAt(ESCAPED.indexOf(c)));
            } else if (c < ' ' || c == '\u2028' || c == '\u2029') {
                json.append("\\u").append(HexFormat.of().toHexDigits(c));
            } else {
                json.append(c);
            }
        }
        return json.append('"').toString();
    }

    /** Returns the index after the string whose quote, single or double, is at an index, or -1 if it has no end. */
    public static int endOf(String text, int start) {
        int at = start + 1;
        while (at < text.length() && text.charAt(at) != text.charAt(start)) {
            at += text.charAt(at) == '\\' ? 2 : 1;
        }
        return at < text.length() ? at + 1 : -1;
    }

    /**
     * Takes a string with its quotes, as {@link #endOf} has found it.
     *
     * @throws IllegalArgumentException if a backslash starts no escape
     */
    public static String unquote(String quoted) {
        StringBuilder string = new StringBuilder();
        int end = quoted.length() - 1;
        int at = 1;
        while (at < end) {
            char c = quoted.charAt(at++);
            if (c != '\\') {
                string.append(c);
                continue;
            }
            char letter = quoted.charAt(at++);
            if (LETTERS.indexOf(letter) >= 0) {
                string.append(ESCAPED.charAt(LETTERS.indexOf(letter)));
            } else if (letter == '/' || letter == '\'' || letter == '\n') {
                string.append(letter);
            } else if (letter == 'u'
                    && at + HEX_DIGITS <= end
                    && quoted.substring(at, at + HEX_DIGITS).chars().allMatch(HexFormat::isHexDigit)) {
                string.append((char) HexFormat.fromHexDigits(quoted, at, at + HEX_DIGITS));
                at += HEX_DIGITS;
            } else {
                throw Numerals.refusal(quoted, "has a backslash that starts no JSON escape");
            }
        }
        return string.toString();
    }
}
