package io.berth.impl.declare;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** A layout of drop-ins: in this directory of a prefix, a file named {@code <before><name><after>} is a backend. */
public record DropInPattern(Path directory, String before, String after) {
    public static final Path DIRECTORY = Path.of("lib", "berth");

    static final List<DropInPattern> STANDARD =
            List.of(new DropInPattern(DIRECTORY, "libberth_", ".so"), new DropInPattern(DIRECTORY, "lib", ".so"));

    private static final String NAME = "{name}";

    static DropInPattern parse(Entry entry, String layout) throws InvalidInput {
        int slash = layout.lastIndexOf('/');
        int name = layout.indexOf(NAME);
        if (name <= slash
                || name != layout.lastIndexOf(NAME)
                || entry.path(layout).isAbsolute()) {
            throw entry.invalid("has '" + layout + "'; a pattern is a relative path with one " + NAME
                    + " in its file name, such as lib/sh/libsh{name}.so");
        }
        return new DropInPattern(
                entry.path(layout.substring(0, slash + 1)),
                layout.substring(slash + 1, name),
                layout.substring(name + NAME.length()));
    }

    public Optional<String> nameOf(String file) {
        boolean matches =
                file.length() > before.length() + after.length() && file.startsWith(before) && file.endsWith(after);
        return matches
                ? Optional.of(file.substring(before.length(), file.length() - after.length()))
                : Optional.empty();
    }
}
