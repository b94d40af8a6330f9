package io.berth.sources.support;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystems;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.file.Counters;
import org.apache.commons.io.file.DeletingPathVisitor;

/** Directory trees. Nothing here follows a link. */
public final class Trees {
    /** Whether files have modes, and any user may make links. */
    public static final boolean POSIX =
            FileSystems.getDefault().supportedFileAttributeViews().contains("posix");

    private Trees() {}

    public static boolean exists(Path path) {
        return Files.exists(path, LinkOption.NOFOLLOW_LINKS);
    }

    public static boolean isDirectory(Path path) {
        return Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS);
    }

    /** Returns what a directory holds, sorted, or nothing if it does not exist. */
    public static List<Path> children(Path directory) throws IOException {
        return walk(directory, 1).stream()
                .filter(path -> !path.equals(directory))
                .toList();
    }

    /** Returns the files and links below a directory, relative to it and sorted. */
    public static List<Path> leaves(Path root) throws IOException {
        return walk(root, Integer.MAX_VALUE).stream()
                .filter(path -> !isDirectory(path))
                .map(root::relativize)
                .toList();
    }

    /** Deletes a file, a link or a whole tree, if it exists. */
    public static void delete(Path root) throws IOException {
        if (!exists(root)) {
            return;
        }
        Files.walkFileTree(root, new DeletingPathVisitor(Counters.noopPathCounters()) {
            // A build may leave read-only directories. Commons IO's own option for that would change the attributes of
            // files, which here may be hard links to installed ones.
            @Override
            public FileVisitResult preVisitDirectory(Path directory, BasicFileAttributes attributes) {
                directory.toFile().setWritable(true);
                return FileVisitResult.CONTINUE;
            }
        });
    }

    /** Makes the directories above a path, and returns the path. */
    public static Path withParents(Path path) throws IOException {
        Path parent = path.resolveSibling("");
        if (!Files.isDirectory(parent)) {
            Files.createDirectories(parent);
        }
        return path;
    }

    /** Gives a file or a link a second name, or copies it where that cannot be done. */
    public static void duplicate(Path from, Path to) throws IOException {
        withParents(to);
        if (POSIX && !Files.isSymbolicLink(from)) {
            try {
                Files.createLink(to, from);
                return;
            } catch (IOException e) {
                // The file is on another file system or belongs to another user, so it is copied.
            }
        }
        Files.copy(from, to, LinkOption.NOFOLLOW_LINKS, StandardCopyOption.COPY_ATTRIBUTES);
    }

    /** Puts a file on the disk, so that a power cut cannot leave its name with other content. */
    public static void flush(Path file) throws IOException {
        if (POSIX && !Files.isSymbolicLink(file)) {
            try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ)) {
                channel.force(false);
            }
        }
    }

    private static List<Path> walk(Path root, int depth) throws IOException {
        if (!exists(root)) {
            return List.of();
        }
        try (Stream<Path> paths = Files.walk(root, depth)) {
            return paths.sorted().toList();
        } catch (UncheckedIOException e) {
            throw new IOException(Problem.causeOf(e), e);
        }
    }
}
