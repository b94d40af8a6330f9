package io.berth.call.text;

import java.io.File;
import java.nio.file.Path;

/** Paths as people type them. Gogo never expands {@code ~}, and a Unix shell does not in {@code --into=~/x}. */
public final class TypedPaths {
    private TypedPaths() {}

    /** Takes a leading {@code ~} for the user's home, as settings and sources do. */
    public static Path parse(String text) {
        boolean home = text.equals("~") || text.startsWith("~/") || text.startsWith("~" + File.separator);
        return home ? Path.of(System.getProperty("user.home"), text.substring(1)) : Path.of(text);
    }
}
