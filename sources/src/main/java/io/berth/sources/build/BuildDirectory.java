package io.berth.sources.build;

import io.berth.sources.support.Trees;
import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;

/**
 * A build directory that is used again, so that only what has changed is compiled.
 *
 * <p>Make goes by modification times. It misses a file that was saved while it ran or restored with an old time, and trusts
 * an object file that a killed compiler left. So a build that ends records its inputs, and without a record that rules
 * those out, the next starts afresh, under a new name that no surviving compiler knows.
 */
public final class BuildDirectory {
    private static final String INPUTS = "berth-inputs.properties";

    private final Path path;
    private final Map<String, String> checksums;

    private BuildDirectory(Path path, Map<String, String> checksums) {
        this.path = path;
        this.checksums = checksums;
    }

    /** Returns the one directory in {@code parent}, for a tree whose files have these checksums. */
    public static BuildDirectory open(Path parent, Path tree, Map<String, String> checksums) throws IOException {
        List<Path> earlier = Trees.children(parent);
        if (earlier.size() == 1 && isSound(earlier.get(0).resolve(INPUTS), tree, checksums)) {
            Files.delete(earlier.get(0).resolve(INPUTS));
            return new BuildDirectory(earlier.get(0), checksums);
        }
        Trees.delete(parent);
        return new BuildDirectory(
                Files.createDirectories(
                        parent.resolve(UUID.randomUUID().toString().substring(0, 8))),
                checksums);
    }

    private static boolean isSound(Path record, Path tree, Map<String, String> checksums) {
        try (Reader in = Files.newBufferedReader(record)) {
            Properties built = new Properties();
            built.load(in);
            FileTime ended = Files.getLastModifiedTime(record);
            for (Map.Entry<String, String> file : checksums.entrySet()) {
                boolean changed = !file.getValue().equals(built.getProperty(file.getKey(), file.getValue()));
                if (changed
                        && Files.getLastModifiedTime(tree.resolve(file.getKey()))
                                        .compareTo(ended)
                                <= 0) {
                    return false;
                }
            }
            return true;
        } catch (IOException | IllegalArgumentException e) {
            return false;
        }
    }

    public Path path() {
        return path;
    }

    /** Records that the compilers have ended by themselves, with or without an error. */
    void ended() throws IOException {
        Properties inputs = new Properties();
        inputs.putAll(checksums);
        Path draft = path.resolve(INPUTS + ".new");
        try (Writer out = Files.newBufferedWriter(draft)) {
            inputs.store(out, null);
        }
        Files.move(draft, path.resolve(INPUTS), StandardCopyOption.ATOMIC_MOVE);
    }
}
