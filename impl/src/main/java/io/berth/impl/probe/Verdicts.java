package io.berth.impl.probe;

import io.berth.impl.cache.Cache;
import io.berth.impl.stage.Sha256;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Passed probes, a small file each, shared by every runtime on a cache. A file that is missing or does not match its
 * checksum costs one more probe, so no failure here matters.
 */
final class Verdicts {
    static final int MAX_FILES = 4096;

    private Verdicts() {}

    static Optional<Verdict> find(Cache cache, String key) {
        try {
            Path file = cache.verdictDirectory().resolve(key);
            List<String> lines = Files.readAllLines(file);
            if (lines.size() < 2 || !lines.get(0).equals(Sha256.of(lines.subList(1, lines.size())))) {
                return Optional.empty();
            }
            Files.setLastModifiedTime(file, FileTime.from(Instant.now()));
            return Optional.of(
                    new Verdict(Boolean.parseBoolean(lines.get(1)), Set.copyOf(lines.subList(2, lines.size()))));
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    static void store(Cache cache, String key, Verdict verdict) {
        List<String> lines = new ArrayList<>(verdict.released());
        lines.add(0, Boolean.toString(verdict.unloads()));
        lines.add(0, Sha256.of(lines));
        try {
            Path directory = cache.verdictDirectory();
            Path draft = Files.write(Files.createTempFile(directory, key, ".new"), lines);
            Files.move(draft, directory.resolve(key), StandardCopyOption.ATOMIC_MOVE);
            evictOldest(directory);
        } catch (IOException e) {
            // The next start probes again.
        }
    }

    private static void evictOldest(Path directory) throws IOException {
        List<Path> files;
        try (Stream<Path> all = Files.list(directory)) {
            files = all.filter(file -> String.valueOf(file.getFileName()).matches("\\p{XDigit}{64}.*"))
                    .toList();
        }
        if (files.size() > MAX_FILES) {
            record Used(Path file, long time) {}
            List<Used> oldest = files.stream()
                    .map(file -> new Used(file, file.toFile().lastModified()))
                    .sorted(Comparator.comparingLong(Used::time))
                    .limit(files.size() - MAX_FILES * 3L / 4)
                    .toList();
            for (Used each : oldest) {
                Files.deleteIfExists(each.file());
            }
        }
    }
}
