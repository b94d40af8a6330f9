package io.berth.impl.os;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.file.Counters;
import org.apache.commons.io.file.DeletingPathVisitor;

/** Removes directories of the cache. */
public final class FileTrees {
    private FileTrees() {}

    /** Deletes what it can, and never follows a link. What is left goes with its run's directory. */
    public static void delete(Path root) {
        try {
            Files.walkFileTree(root, new DeletingPathVisitor(Counters.noopPathCounters()));
        } catch (IOException e) {
            // It has gone, another process is sweeping it, or Windows refuses a DLL that is still loaded.
        }
    }
}
