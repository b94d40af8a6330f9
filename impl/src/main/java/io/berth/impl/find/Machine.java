package io.berth.impl.find;

import io.berth.impl.os.Platform;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What the dynamic loader knows of this machine.
 *
 * @param architecture as GNU tools spell it
 * @param levels the subdirectories of {@code glibc-hwcaps} that this processor can run, best first
 */
public record Machine(
        Platform platform,
        String architecture,
        SystemDirectories system,
        List<String> levels,
        Set<String> processorFlags) {
    private static final Set<String> LIBRARY_DIRECTORIES = Set.of("lib", "lib64", "bin");
    private static final int MAX_DEPTH_IN_PREFIX = 4;

    /** Takes system directories that never change. */
    public Machine(
            Platform platform,
            String architecture,
            List<Path> systemDirectories,
            List<String> levels,
            Set<String> processorFlags) {
        this(platform, architecture, () -> systemDirectories, levels, processorFlags);
    }

    public List<Path> systemDirectories() {
        return system.list();
    }

    public static Machine current() {
        return of(Platform.current());
    }

    public static Machine of(Platform platform) {
        String architecture = System.getProperty("os.arch").replace("amd64", "x86_64");
        return switch (platform) {
            case LINUX -> LinuxMachine.read(architecture);
            case MACOS -> {
                Stream<Path> usual = Stream.of("/opt/homebrew/lib", "/usr/local/lib", "/usr/lib")
                        .map(Path::of);
                yield new Machine(platform, architecture, usual.toList(), List.of(), Set.of());
            }
            case WINDOWS -> {
                Path windows = Path.of(Objects.requireNonNullElse(System.getenv("SystemRoot"), "C:/Windows"));
                Set<String> processor = Set.of(System.getenv().getOrDefault("PROCESSOR_IDENTIFIER", ""));
                yield new Machine(
                        platform, architecture, List.of(windows.resolve("System32"), windows), List.of(), processor);
            }
        };
    }

    /** Returns the directories of a prefix that hold libraries. */
    public List<Path> libraryDirectories(Path prefix) {
        Path lib = prefix.resolve("lib");
        Path bin = prefix.resolve("bin");
        return switch (platform) {
            case LINUX -> List.of(lib, prefix.resolve("lib64"), lib.resolve(architecture + "-linux-gnu"), bin, prefix);
            case MACOS -> List.of(lib, bin, prefix);
            // CUDA has the second, and conda the third.
            case WINDOWS -> List.of(bin, bin.resolve("x64"), prefix.resolve("Library/bin"), lib, prefix);
        };
    }

    /** Returns a directory after those of its builds for this processor. */
    public List<Path> withLevels(Path directory) {
        Path builds = levelsIn(directory);
        return Stream.concat(levels.stream().map(builds::resolve), Stream.of(directory))
                .toList();
    }

    /** Returns where a directory has its builds by processor. */
    public static Path levelsIn(Path directory) {
        return directory.resolve("glibc-hwcaps");
    }

    /** Returns the prefix that a file is installed in: above its {@code lib}, or else its own directory. */
    public static Path prefixOf(Path file) {
        Path directory = file.getParent();
        for (int depth = 0; directory != null && depth < MAX_DEPTH_IN_PREFIX; depth++) {
            Path above = directory.getParent();
            if (above != null
                    && above.getParent() != null
                    && LIBRARY_DIRECTORIES.contains(String.valueOf(directory.getFileName()))) {
                return above;
            }
            directory = above;
        }
        return file.resolveSibling("");
    }

    /** Tells whether the distribution owns a file, given by its real path. */
    public static boolean isDistributions(Path file) {
        return Stream.of("/lib", "/lib64", "/usr/lib", "/usr/lib64").anyMatch(file::startsWith);
    }
}
