package io.berth.impl.find;

import io.berth.impl.os.FileAccess;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/**
 * Stamps as the current scan first saw them. A thousand backends rest on the same few system files and directories, and a
 * scan looks at each once.
 *
 * <p>Only the thread that makes scans has a memory here. Any other gets a fresh stamp.
 */
public final class StampCache {
    private record Scan(long asked, Map<Path, Stamp> seen) {}

    private static final ThreadLocal<Scan> SCAN = new ThreadLocal<>();

    private StampCache() {}

    static void beginScan(long asked) {
        SCAN.set(new Scan(asked, new HashMap<>()));
    }

    /** Returns when this thread's scan was asked for, or else the present, on the monotonic clock. */
    static long asked() {
        Scan scan = SCAN.get();
        return scan == null ? System.nanoTime() : scan.asked();
    }

    public static Stamp at(Path path) {
        Scan scan = SCAN.get();
        if (scan == null) {
            return Stamp.of(path);
        }
        Stamp stamp = scan.seen().get(path);
        if (stamp == null) {
            stamp = throughItsDirectory(path, scan.seen());
            scan.seen().put(path, stamp);
        }
        return stamp;
    }

    /**
     * Saves resolving every link above a plain file, and asking for what an absent directory holds. It goes up one level only:
     * the JIT would inline a recursion, and spend as much on that as a hundred polls cost.
     */
    private static Stamp throughItsDirectory(Path path, Map<Path, Stamp> seen) {
        Path parent = path.getParent();
        Path directory =
                parent == null ? null : seen.computeIfAbsent(parent, Stamp::of).real();
        if (directory == null) {
            return parent == null ? Stamp.of(path) : Stamp.ABSENT;
        }
        Path real = directory.resolve(path.getFileName());
        try {
            return FileAccess.current()
                    .attributesIfRegular(real)
                    .map(attributes -> new Stamp(real, attributes))
                    .orElseGet(() -> Stamp.of(path));
        } catch (IOException e) {
            return Stamp.ABSENT;
        }
    }
}
