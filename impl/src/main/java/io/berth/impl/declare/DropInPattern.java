package io.berth.impl.declare;

import io.berth.impl.os.Platform;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A layout of drop-ins: in this directory of a prefix, a file named {@code <before><name><after>} is a backend. */
public record DropInPattern(Platform platform, Path directory, String before, String after) {
    public static final Path DIRECTORY = Path.of("lib", "berth");

    private static final String NAME = "{name}";

    static List<DropInPattern> standard(Platform platform) {
        return Stream.of("berth_", "")
                .flatMap(mark -> platform.beginnings().stream().map(beginning -> beginning + mark))
                .map(before -> new DropInPattern(platform, DIRECTORY, before, platform.extension()))
                .toList();
    }

    /** A layout that ends in {@code .so} stands for each platform's own extension. */
    static DropInPattern parse(Entry entry, String typed, Platform platform) throws InvalidInput {
        String layout = Entry.withSlashes(typed).replaceFirst("\\.so$", platform.extension());
        int slash = layout.lastIndexOf('/');
        int name = layout.indexOf(NAME);
        if (name <= slash
                || name != layout.lastIndexOf(NAME)
                || entry.path(layout).getRoot() != null) {
            throw entry.invalid("has '" + typed + "'; a pattern is a relative path with one " + NAME
                    + " in its file name, such as lib/sh/libsh{name}.so");
        }
        return new DropInPattern(
                platform,
                entry.path(layout.substring(0, slash + 1)),
                layout.substring(slash + 1, name),
                layout.substring(name + NAME.length()));
    }

    public Optional<String> nameOf(String file) {
        int end = file.length() - after.length();
        boolean matches = end > before.length()
                && platform.isSameName(file.substring(0, before.length()), before)
                && platform.isSameName(file.substring(end), after);
        return matches ? Optional.of(file.substring(before.length(), end)) : Optional.empty();
    }

    /** Tells whether this leaves less of a file's name to the backend than another pattern does. */
    public boolean isCloserThan(DropInPattern other) {
        return before.length() + after.length() > other.before.length() + other.after.length();
    }
}
