package io.berth.sources.build;

import io.berth.sources.support.Trees;
import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.UUID;

/**
 * A build directory that is used again, so that only what has changed is compiled.
 *
 * <p>Make goes by modification times. It misses a file that was saved while it ran or restored with an old time, and trusts
 * an object file that a killed compiler left. So a build that ends records its inputs, and without a record that rules
 * those out, the next starts afresh, under a new name that no surviving compiler knows. So does a build after a
 * change outside the tree, since CMake also keeps what it has learnt about the compiler.
 */
public final class BuildDirectory {
    private static final String INPUTS = "berth-inputs.properties";
    private static final String OUTSIDE = "berth-outside.properties";

    private final Path path;
    private final Path tree;
    private final Map<String, String> checksums;
    private final OutsideFiles outsideBefore;
    private final FileTime began = FileTime.from(Instant.now());

    private BuildDirectory(Path path, Path tree, Map<String, String> checksums, OutsideFiles outsideBefore) {
        this.path = path;
        this.tree = tree;
        this.checksums = checksums;
        this.outsideBefore = outsideBefore;
    }

    /** Returns the one directory in {@code parent}, for a tree whose files have these checksums. */
    public static BuildDirectory open(Path parent, Path tree, Map<String, String> checksums) throws IOException {
        List<Path> earlier = Trees.children(parent);
        OutsideFiles outside = outsideFiles(parent);
        if (!outside.equals(OutsideFiles.NONE)
                && outside.equals(outside.now())
                && isSound(earlier.get(0).resolve(INPUTS), tree, checksums)) {
            Files.delete(earlier.get(0).resolve(INPUTS));
            return new BuildDirectory(earlier.get(0), tree, checksums, outside);
        }
        Trees.delete(parent);
        Path fresh = parent.resolve(UUID.randomUUID().toString().substring(0, 8));
        return new BuildDirectory(Files.createDirectories(fresh), tree, checksums, outside);
    }

    /** Returns what the last build in {@code parent} has used outside its tree. It needs no lock. */
    public static OutsideFiles outsideFiles(Path parent) {
        try {
            List<Path> builds = Trees.children(parent);
            return builds.size() == 1 ? OutsideFiles.read(builds.get(0).resolve(OUTSIDE)) : OutsideFiles.NONE;
        } catch (IOException e) {
            // Another process is replacing the directory.
            return OutsideFiles.NONE;
        }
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

    /**
     * Records that the compilers have ended by themselves, with or without an error.
     *
     * @param prefix what the build has found there is its own last result, and no input
     */
    void ended(boolean succeeded, Path prefix) throws IOException {
        Set<String> used = new HashSet<>(new GeneratedFiles(path).inputsOutside(tree, prefix));
        if (!succeeded) {
            // A compiler that fails may not list the header whose repair has to start the next build.
            used.addAll(outsideBefore.stamps().keySet());
        }
        outsideBefore.next(used, began).write(path.resolve(OUTSIDE));
        Properties inputs = new Properties();
        inputs.putAll(checksums);
        Path draft = path.resolve(INPUTS + ".new");
        try (Writer out = Files.newBufferedWriter(draft)) {
            inputs.store(out, null);
        }
        Files.move(draft, path.resolve(INPUTS), StandardCopyOption.ATOMIC_MOVE);
    }
}
