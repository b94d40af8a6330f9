package io.berth.impl.find;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The directories of glibc's {@code ld.so.cache} and {@code ld.so.conf}, and those that are built into it. */
final class LoaderConfiguration implements SystemDirectories {
    /** @param conclusive false if a file was so new that its next change might not show in its stamp */
    private record Reading(List<Path> directories, Map<Path, Stamp> stamps, boolean conclusive) {}

    private final Path etc;
    private final String architecture;
    private volatile Reading reading;

    LoaderConfiguration(Path etc, String architecture) {
        this.etc = etc;
        this.architecture = architecture;
        reading = read(etc, architecture);
    }

    @Override
    public List<Path> list() {
        return reading.directories();
    }

    @Override
    public Map<Path, Stamp> stamps() {
        return reading.stamps();
    }

    @Override
    public void refresh() {
        if (!reading.conclusive()
                || stamps().entrySet().stream()
                        .anyMatch(each -> !Stamp.of(each.getKey()).equals(each.getValue()))) {
            reading = read(etc, architecture);
        }
    }

    private static Reading read(Path etc, String architecture) {
        Map<Path, Stamp> stamps = new HashMap<>();
        List<Path> listed = new ArrayList<>();
        readConfiguration(etc.resolve("ld.so.conf"), listed, stamps, new HashSet<>());
        String multiarch = architecture + "-linux-gnu";
        Stream.of("/lib/" + multiarch, "/usr/lib/" + multiarch, "/lib64", "/usr/lib64", "/lib", "/usr/lib")
                .forEach(directory -> listed.add(Path.of(directory)));
        List<Path> known = listed.stream().map(LoaderConfiguration::real).toList();
        Path cache = etc.resolve("ld.so.cache");
        stamps.put(cache, Stamp.of(cache));
        // What only the cache has was named on the command line of ldconfig, which puts that first.
        Stream<Path> cachedOnly = LoaderCache.directories(cache, architecture).stream()
                .map(LoaderConfiguration::real)
                .filter(directory -> !known.contains(directory));
        return new Reading(
                Stream.concat(cachedOnly, known.stream()).distinct().toList(),
                Map.copyOf(stamps),
                stamps.values().stream().allMatch(stamp -> !stamp.exists() || stamp.isConclusive()));
    }

    private static void readConfiguration(
            Path file, List<Path> directories, Map<Path, Stamp> stamps, Set<Path> visited) {
        if (!visited.add(real(file))) {
            return;
        }
        stamps.put(file, Stamp.of(file));
        for (String whole : LinuxMachine.lines(file)) {
            String line = whole.replaceFirst("#.*", "").strip();
            try {
                if (line.startsWith("/")) {
                    directories.add(Path.of(line));
                } else if (line.matches("include\\s.*")) {
                    for (String pattern :
                            line.substring("include".length()).strip().split("\\s+", -1)) {
                        Path glob = file.resolveSibling(pattern);
                        stamps.computeIfAbsent(glob.resolveSibling(""), Stamp::of);
                        matching(glob).forEach(included -> readConfiguration(included, directories, stamps, visited));
                    }
                }
            } catch (IllegalArgumentException e) {
                // A line that is no path or no pattern must not hide the others.
            }
        }
    }

    private static Set<Path> matching(Path glob) {
        Set<Path> files = new TreeSet<>();
        try (DirectoryStream<Path> entries =
                Files.newDirectoryStream(glob.resolveSibling(""), String.valueOf(glob.getFileName()))) {
            entries.forEach(files::add);
        } catch (IOException e) {
            // ldconfig skips what it cannot read, too.
        }
        return files;
    }

    private static Path real(Path path) {
        try {
            return path.toRealPath();
        } catch (IOException e) {
            return path;
        }
    }
}
