package io.berth.sources.build;

import io.berth.sources.support.Checksums;
import io.berth.sources.support.Limits;
import io.berth.sources.support.Trees;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * The files of a source at one moment. Equal ones have not been written to in between.
 *
 * @param root an archive, or the top of a tree
 * @param stamps by path
 */
public record SourceFiles(Path root, SortedMap<Path, Map<String, Object>> stamps) {
    /** Version control, and what editors keep beside a file. */
    private static final Pattern IGNORED = Pattern.compile("\\..*|.*~|#.*#");

    /** Unlike the modification time, the change time cannot be set back. */
    private static final String STAMP = Trees.POSIX ? "unix:ino,size,ctime,lastModifiedTime" : "size,lastModifiedTime";

    /**
     * Leaves out build directories and one more, so that a build's output does not count as a change. A root that is
     * missing has no files.
     */
    public static SourceFiles of(Path root, Path ignored, Limits limits) throws IOException {
        SortedMap<Path, Map<String, Object>> stamps = new TreeMap<>();
        Files.walkFileTree(root, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, new SimpleFileVisitor<>() {
            private int entries;

            @Override
            public FileVisitResult preVisitDirectory(Path directory, BasicFileAttributes attributes)
                    throws IOException {
                count();
                boolean skipped = !directory.equals(root)
                        && (isIgnored(directory)
                                || Files.exists(directory.resolve("CMakeCache.txt"))
                                || (directory.endsWith(String.valueOf(ignored.getFileName()))
                                        && Files.exists(ignored)
                                        && Files.isSameFile(directory, ignored)));
                return skipped ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
                count();
                if (attributes.isRegularFile() && (file.equals(root) || !isIgnored(file))) {
                    try {
                        stamps.put(file, new TreeMap<>(Files.readAttributes(file, STAMP)));
                    } catch (IOException e) {
                        return visitFileFailed(file, e);
                    }
                }
                return FileVisitResult.CONTINUE;
            }

            /** It has just gone, is a loop of links, or is unreadable. The build says so if it matters. */
            @Override
            public FileVisitResult visitFileFailed(Path file, IOException e) {
                return FileVisitResult.CONTINUE;
            }

            private void count() throws IOException {
                if (++entries > limits.entries()) {
                    throw limits.tooMany();
                }
            }
        });
        return new SourceFiles(root, stamps);
    }

    private static boolean isIgnored(Path path) {
        return IGNORED.matcher(String.valueOf(path.getFileName())).matches();
    }

    /** Reads every file, and returns the checksums by relative path. */
    public SortedMap<String, String> checksums() {
        SortedMap<String, String> checksums = new TreeMap<>();
        for (Path file : stamps.keySet()) {
            try {
                checksums.put(root.relativize(file).toString(), Checksums.of(file));
            } catch (IOException e) {
                // An unreadable file is skipped here, as it is in the listing.
            }
        }
        return checksums;
    }
}
