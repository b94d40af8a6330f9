package io.berth.impl.find;

import io.berth.impl.os.FileAccess;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/**
 * Stamps as the current pass first saw them. A thousand backends rest on the same few system files and directories, and a
 * pass looks at each once.
 *
 * <p>Only the thread that makes passes has a memory here. Any other gets a fresh stamp.
 */
public final class StampCache {
    private record CallGuard(long asked, Map<Path, Stamp> seen) {}

    private static final ThreadLocal<CallGuard> PASS = new ThreadLocal<>();

    private StampCache() {}

    static void beginPass(long asked) {
        PASS.set(new CallGuard(asked, new HashMap<>()));
    }

    /** Returns when this thread's pass was asked for, or else the present, on the monotonic clock. */
    static long asked() {
        CallGuard pass = PASS.get();
        return pass == null ? System.nanoTime() : pass.asked();
    }

    public static Stamp at(Path path) {
        CallGuard pass = PASS.get();
        if (pass == null) {
            return Stamp.of(path);
        }
        Stamp stamp = pass.seen().get(path);
        if (stamp == null) {
            stamp = throughItsDirectory(path);
            pass.seen().put(path, stamp);
        }
        return stamp;
    }

    /** Saves resolving every link above a plain file, and asking for what an absent directory holds. */
    private static Stamp throughItsDirectory(Path path) {
        Path parent = path.getParent();
        Path directory = parent == null ? null : at(parent).real();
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
