package io.berth.impl;

import io.berth.impl.os.Mappings;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;

/** What the process holds once a backend is at rest. */
record Footprint(long mappings, long descriptors, long threads, long cacheFiles) {
    static Footprint of(Rig rig) {
        try (Stream<Path> cached = Files.walk(rig.cache)) {
            return new Footprint(
                    Mappings.read().regions().stream()
                            .filter(region -> region.isUnder(rig.cache))
                            .count(),
                    new File("/proc/self/fd").list().length,
                    Arrays.stream(new File("/proc/self/task").listFiles())
                            .filter(Footprint::isNotTheJvmsOwn)
                            .count(),
                    // A file's hash is noted once, whenever the file has come to be old enough.
                    cached.filter(file -> !file.startsWith(rig.cache.resolve("digests")))
                            .count());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The JVM adds compiler and collector threads as it likes. */
    private static boolean isNotTheJvmsOwn(File task) {
        try {
            return !Files.readString(task.toPath().resolve("comm")).matches("(?s)(C[12] Compiler|GC Thread|G1 ).*");
        } catch (IOException ended) {
            return false;
        }
    }

    boolean isWithin(Footprint limit) {
        return mappings <= limit.mappings
                && descriptors <= limit.descriptors
                && threads <= limit.threads
                && cacheFiles <= limit.cacheFiles;
    }
}
