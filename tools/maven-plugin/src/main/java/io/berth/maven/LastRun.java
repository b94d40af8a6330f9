package io.berth.maven;

import io.berth.generator.Generator;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Properties;

/** Remembers where an execution's wrappers are, so that none stay behind when its package or class changes. */
final class LastRun {
    private static final String CLASS = "class";
    private static final String ROOT = "root";

    private final Path work;
    private final Path file;
    private final Properties place = new Properties();

    LastRun(Path work) throws IOException {
        this.work = work;
        file = work.resolve("last-run.properties");
        if (Files.exists(file)) {
            try (InputStream in = Files.newInputStream(file)) {
                place.load(in);
            }
        }
    }

    void moveTo(String className, Path root) throws IOException {
        // Relative, so that a copy of the project does not remove the original's files.
        String relative = Objects.equals(work.getRoot(), root.getRoot())
                ? work.relativize(root).toString()
                : root.toString();
        if (className.equals(place.getProperty(CLASS)) && relative.equals(place.getProperty(ROOT))) {
            return;
        }
        removeWrappers();
        place.setProperty(CLASS, className);
        place.setProperty(ROOT, relative);
        try (OutputStream out = Files.newOutputStream(file)) {
            place.store(out, null);
        }
    }

    void removeWrappers() {
        if (place.containsKey(CLASS) && place.containsKey(ROOT)) {
            Generator.remove(
                    place.getProperty(CLASS),
                    work.resolve(place.getProperty(ROOT)).normalize());
        }
    }
}
