package io.berth.commands;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Aligns cells in columns. A cell that only empty ones follow may be wider than its column. */
final class Table {
    private static final int GAP = 2;

    private Table() {}

    static List<String> lines(List<String> headings, List<List<String>> body) {
        List<List<String>> rows = Stream.concat(Stream.of(headings), body.stream())
                .map(row -> row.stream().map(Printable::line).toList())
                .toList();
        int[] starts = IntStream.range(0, headings.size())
                .map(column -> start(column, headings, rows))
                .toArray();
        return rows.stream().map(row -> align(row, starts)).toList();
    }

    /** Returns how far from the left a column starts. */
    static int start(int column, List<String> headings, List<List<String>> rows) {
        int start = 0;
        for (int i = 0; i < column; i++) {
            int width = TextWidth.of(headings.get(i));
            for (List<String> row : rows) {
                if (!row.subList(i + 1, row.size()).stream().allMatch(String::isEmpty)) {
                    width = Math.max(width, TextWidth.of(row.get(i)));
                }
            }
            start += width + GAP;
        }
        return start;
    }

    private static String align(List<String> row, int[] starts) {
        StringBuilder line = new StringBuilder();
        for (int i = 0; i < starts.length; i++) {
            line.append(" ".repeat(Math.max(starts[i] - TextWidth.of(line.toString()), 0)))
                    .append(row.get(i));
        }
        return line.toString().stripTrailing();
    }
}
