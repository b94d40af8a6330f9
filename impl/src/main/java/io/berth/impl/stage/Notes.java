package io.berth.impl.stage;

import io.berth.impl.os.Cache;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What was learnt at some cost, a small file each, shared by every runtime on a cache. A file that is missing or does not
 * match its checksum is learnt again, so no failure here matters.
 */
public enum Notes {
    /** Passed probes. */
    VERDICTS,

    /** Passed checks. */
    CHECKS,

    /** The contents that have ended a JVM by calling {@code exit}. */
    EXITS,
    /** The hashes of files, by their stamps. */
    DIGESTS;

    private static final int MAX_FILES = 4096;
    private static final Pattern FILE = Pattern.compile("\\p{XDigit}{64}.*");

    /** Returns one line or more. */
    public Optional<List<String>> find(Cache cache, String key) {
        try {
            Path file = cache.recentlyChecked(directoryName()).resolve(key);
            List<String> lines = Files.readAllLines(file);
            if (lines.size() < 2 || !lines.get(0).equals(Sha256.of(lines.subList(1, lines.size())))) {
                return Optional.empty();
            }
            Files.setLastModifiedTime(file, FileTime.from(Instant.now()));
            return Optional.of(lines.subList(1, lines.size()));
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    public void store(Cache cache, String key, List<String> note) {
        List<String> lines = new ArrayList<>(note);
        lines.add(0, Sha256.of(note));
        try {
            Path directory = cache.privateDirectory(directoryName());
            Path draft = Files.write(Files.createTempFile(directory, key, ".new"), lines);
            Files.move(draft, directory.resolve(key), StandardCopyOption.ATOMIC_MOVE);
            evictOldest(directory);
        } catch (IOException e) {
            // The next start learns it again.
        }
    }

    private String directoryName() {
        return name().toLowerCase(Locale.ROOT);
    }

    private static void evictOldest(Path directory) throws IOException {
        List<Path> files;
        try (Stream<Path> all = Files.list(directory)) {
            files = all.filter(file ->
                            FILE.matcher(String.valueOf(file.getFileName())).matches())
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
