package io.berth.commands;

/** Measures text in the columns of a terminal, and shortens it to fit. */
final class TextWidth {
    private static final String ELLIPSIS = "...";

    private TextWidth() {}

    static int of(String text) {
        return text.codePoints().map(TextWidth::columns).sum();
    }

    /** Keeps the start of the text. */
    static String shortenEnd(String text, int columns) {
        return of(text) <= columns ? text : head(text, columns - ELLIPSIS.length()) + ELLIPSIS;
    }

    /** Keeps both ends, and more of the last, where a path has its file name. */
    static String shortenMiddle(String text, int columns) {
        if (of(text) <= columns) {
            return text;
        }
        String start = head(text, (columns - ELLIPSIS.length()) / 4) + ELLIPSIS;
        return start + reversed(head(reversed(text), columns - of(start)));
    }

    private static String head(String text, int columns) {
        int end = 0;
        int used = 0;
        while (end < text.length() && used + columns(text.codePointAt(end)) <= columns) {
            used += columns(text.codePointAt(end));
            end = text.offsetByCodePoints(end, 1);
        }
        return text.substring(0, end);
    }

    private static String reversed(String text) {
        return new StringBuilder(text).reverse().toString();
    }

    /** East Asian scripts and emoji take two columns. The narrow symbols among them count as two, which is safe. */
    private static int columns(int codePoint) {
        return (codePoint >= 0x1100 && codePoint <= 0x115f) || codePoint >= 0x231a ? 2 : 1;
    }
}
