package io.berth.impl.os;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Optional;

/** The JVM spells file names in the encoding of its locale, which is ASCII if that locale is not installed. */
public final class Locales {
    private Locales() {}

    /** Returns the cause and the cure, if the locale is what keeps a text from being a path. */
    public static Optional<String> adviceFor(String path) {
        try {
            var unused = Path.of(path.replaceAll("\\p{ASCII}", "a"));
            return Optional.empty();
        } catch (InvalidPathException e) {
            return Optional.of("the JVM's locale cannot spell '" + path
                    + "': start it with LC_ALL=C.UTF-8, or another UTF-8 locale that 'locale -a' lists");
        }
    }
}
