package io.berth.sources.build;

import java.io.File;
import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The compilers, headers and libraries outside a tree, as a build of it has used them.
 *
 * <p>Any other size, time or real path is a change, since a package's files often come with a time before the last
 * build. A file that has gone is no change, so a build still serves where its compiler is not installed.
 *
 * @param stamps by absolute path, or by the name of a program on the {@code PATH}
 */
public record OutsideFiles(SortedMap<String, String> stamps) {
    static final OutsideFiles NONE = new OutsideFiles(new TreeMap<>());

    /** Stands for a file that was written during the build, which may have read it earlier. */
    private static final String UNSURE = "unsure";

    /** Returns none if the record is missing or damaged. */
    static OutsideFiles read(Path record) {
        try (Reader in = Files.newBufferedReader(record)) {
            Properties stored = new Properties();
            stored.load(in);
            SortedMap<String, String> stamps = new TreeMap<>();
            stored.stringPropertyNames().forEach(name -> stamps.put(name, stored.getProperty(name)));
            return new OutsideFiles(stamps);
        } catch (IOException | IllegalArgumentException e) {
            return NONE;
        }
    }

    void write(Path record) throws IOException {
        Properties stored = new Properties();
        stored.putAll(stamps);
        Path draft = record.resolveSibling(record.getFileName() + ".new");
        try (Writer out = Files.newBufferedWriter(draft)) {
            stored.store(out, null);
        }
        Files.move(draft, record, StandardCopyOption.ATOMIC_MOVE);
    }

    /**
     * Returns the record of the build after this one. A file that is written during both is taken for the build's own
     * output, which would otherwise start one build after another.
     */
    OutsideFiles next(Set<String> used, FileTime began) {
        SortedMap<String, String> next = new TreeMap<>();
        for (String name : used) {
            locate(name).ifPresent(file -> {
                Optional<String> stamp = stampOf(file);
                boolean written = file.toFile().lastModified() >= began.toMillis();
                stamp.ifPresent(now -> next.put(
                        name,
                        written && !UNSURE.equals(stamps.get(name)) && !now.equals(stamps.get(name)) ? UNSURE : now));
            });
        }
        return new OutsideFiles(next);
    }

    /** Returns the same files as they are now. */
    public OutsideFiles now() {
        SortedMap<String, String> now = new TreeMap<>(stamps);
        now.replaceAll(
                (name, then) -> locate(name).flatMap(OutsideFiles::stampOf).orElse(then));
        return new OutsideFiles(now);
    }

    private static Optional<Path> locate(String name) {
        try {
            return Path.of(name).isAbsolute()
                    ? Optional.of(Path.of(name))
                    : Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
                            .map(directory -> Path.of(directory, name))
                            .filter(Files::isExecutable)
                            .findFirst();
        } catch (InvalidPathException e) {
            return Optional.empty();
        }
    }

    private static Optional<String> stampOf(Path file) {
        try {
            BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
            return Optional.of(attributes.size() + " " + attributes.lastModifiedTime() + " " + file.toRealPath());
        } catch (IOException e) {
            return Optional.empty();
        }
    }
}
