package io.berth.call.check;

import java.util.ArrayList;
import java.util.List;

/**
 * A check, split at its arrow. The call's words are split as a POSIX shell does it, so that a command can be pasted. Nothing
 * is expanded.
 *
 * @param answer all that follows the arrow, with its quotes
 */
record Words(List<String> call, String answer) {
    private static final String ARROW = "=>";

    static Words of(String text) {
        List<String> words = new ArrayList<>();
        int at = 0;
        while (!text.startsWith(ARROW, at)) {
            if (at == text.length()) {
                throw new IllegalArgumentException("it has no => outside quotes; write it like 'int answer()' => 42");
            }
            if (Character.isWhitespace(text.charAt(at))) {
                at++;
            } else {
                StringBuilder word = new StringBuilder();
                at = readWord(text, at, word);
                words.add(word.toString());
            }
        }
        return new Words(List.copyOf(words), text.substring(at + ARROW.length()).strip());
    }

    /** Returns the index after the word. */
    private static int readWord(String text, int start, StringBuilder word) {
        int at = start;
        while (at < text.length() && !Character.isWhitespace(text.charAt(at)) && !text.startsWith(ARROW, at)) {
            char c = text.charAt(at++);
            if (c == '\'' || c == '"') {
                at = readQuoted(text, at, c, word);
            } else if (c == '(' || c == ')') {
                throw new IllegalArgumentException("it has a " + c + " outside quotes, at character " + at
                        + "; put a prototype or a list in straight quotes, as in 'int answer()' => 42");
            } else {
                word.append(c == '\\' && at < text.length() ? text.charAt(at++) : c);
            }
        }
        return at;
    }

    private static int readQuoted(String text, int start, char quote, StringBuilder word) {
        int at = start;
        while (at < text.length()) {
            char c = text.charAt(at++);
            if (c == quote) {
                return at;
            }
            boolean escape = quote == '"' && c == '\\' && at < text.length() && "\"\\$`".indexOf(text.charAt(at)) >= 0;
            word.append(escape ? text.charAt(at++) : c);
        }
        throw new IllegalArgumentException("the " + quote + " at character " + start + " is never closed");
    }
}
