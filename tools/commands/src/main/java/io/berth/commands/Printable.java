package io.berth.commands;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Makes file names and libraries' output safe to print: a terminal would obey their control characters. */
public final class Printable {
    private static final String CONTROLS = "\\p{Cc}\\u2028-\\u202e\\u2066-\\u2069";
    private static final Pattern IN_LINE = Pattern.compile("[" + CONTROLS + "]");
    private static final Pattern IN_TEXT = Pattern.compile("[" + CONTROLS + "&&[^\\n\\t]]");

    private Printable() {}

    /** Returns the text as one line. */
    public static String line(String text) {
        return escape(IN_LINE, text);
    }

    /** Returns the text with its line feeds and tabs. */
    public static String text(String text) {
        return escape(IN_TEXT, text);
    }

    private static String escape(Pattern controls, String text) {
        return controls.matcher(text)
                .replaceAll(control -> Matcher.quoteReplacement(
                        "\\u%04x".formatted((int) control.group().charAt(0))));
    }
}
