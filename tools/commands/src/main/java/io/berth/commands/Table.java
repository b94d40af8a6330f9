package io.berth.commands;

import java.util.List;
import java.util.stream.Stream;

/** Aligns cells in columns. */
final class Table {
    private static final int GAP = 2;

    private Table() {}

    static List<String> lines(List<String> headings, List<List<String>> body) {
        List<List<String>> rows = Stream.concat(Stream.of(headings), body.stream())
                .map(row -> row.stream().map(Printable::line).toList())
                .toList();
        int[] widths = new int[headings.size()];
        for (List<String> row : rows) {
            for (int i = 0; i < widths.length; i++) {
                widths[i] = Math.max(widths[i], row.get(i).length());
            }
        }
        return rows.stream().map(row -> align(row, widths)).toList();
    }

    private static String align(List<String> row, int[] widths) {
        StringBuilder line = new StringBuilder();
        for (int i = 0; i < widths.length; i++) {
            line.append(row.get(i)).append(" ".repeat(widths[i] - row.get(i).length() + GAP));
        }
        return line.toString().stripTrailing();
    }
}
