package io.berth.impl.watch;

import io.berth.impl.files.FileAccess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashMap;
import java.util.Map;

/**
 * Stamps as the current pass first saw them. A thousand backends rest on the same few system files and directories, and a
 * pass looks at each once.
 *
 * <p>Only the thread that makes passes has a memory here. Any other gets a fresh stamp.
 */
public final class Glance {
    private static final ThreadLocal<Map<Path, Stamp>> SEEN = new ThreadLocal<>();

    private Glance() {}

    static void beginPass() {
        SEEN.set(new HashMap<>());
    }

    public static Stamp at(Path path) {
        Map<Path, Stamp> seen = SEEN.get();
        if (seen == null) {
            return Stamp.of(path);
        }
        Stamp stamp = seen.get(path);
        if (stamp == null) {
            stamp = throughItsDirectory(path);
            seen.put(path, stamp);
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
            return Files.readAttributes(real, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS)
                            .isRegularFile()
                    ? new Stamp(real, FileAccess.current().attributes(real))
                    : Stamp.of(path);
        } catch (IOException e) {
            return Stamp.ABSENT;
        }
    }
}
