package io.berth.commands;

import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Turns arguments back into text: Gogo, which is under Karaf's shell too, has made numbers and lists of them. */
public final class ShellWords {
    private ShellWords() {}

    /** Returns each value as the command line would have got it. */
    public static List<String> of(Collection<?> values) {
        return values.stream().map(ShellWords::word).toList();
    }

    private static String word(@Nullable Object value) {
        if (value instanceof Collection<?> items) {
            return of(items).stream().collect(Collectors.joining(",", "[", "]"));
        }
        return value == null ? "NULL" : value.toString();
    }
}
