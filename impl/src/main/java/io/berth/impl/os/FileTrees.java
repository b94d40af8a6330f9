package io.berth.impl.os;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** Removes directories of the cache. */
public final class FileTrees {
    private FileTrees() {}

    /** Deletes what it can, and never follows a link. What is left goes with its run's directory. */
    public static void delete(Path root) {
        try (Stream<Path> paths = Files.walk(root)) {
            for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                try {
                    Files.deleteIfExists(path);
                } catch (IOException e) {
                    // Windows refuses a DLL that is loaded, and the rest should go all the same.
                }
            }
        } catch (IOException | UncheckedIOException e) {
            // Gone already, or being swept by another process.
        }
    }
}
