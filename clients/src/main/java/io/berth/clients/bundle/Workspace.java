package io.berth.clients.bundle;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** A directory for unpacked libraries and for probes. */
public record Workspace(Path root) {
    /** Returns a new directory that only this user can enter. */
    Path newDirectory(String prefix) throws IOException {
        return Files.createTempDirectory(Files.createDirectories(root), prefix);
    }

    public void clear() {
        delete(root);
    }

    /** What cannot be deleted now goes at the next start. */
    static void delete(Path directory) {
        try (Stream<Path> files = Files.walk(directory)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.deleteIfExists(file);
            }
        } catch (IOException | UncheckedIOException e) {
            // It is gone already, or is in use.
        }
    }
}
