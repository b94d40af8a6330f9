package io.berth.sources.unpack;

import io.berth.sources.support.Limits;
import io.berth.sources.support.Problem;
import io.berth.sources.support.ProgressMeter;
import io.berth.sources.support.Trees;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Writes an archive's entries into a directory, and nowhere else.
 *
 * <p>Symbolic links are made last, so nothing is written through one. A link's target is normalised, and climbs no higher
 * than the link is deep. It so climbs through real directories alone, and then only descends, so no chain of such links
 * can lead outside.
 */
final class TreeWriter {
    /** No set-user-ID, and no writing by others, which the runtime would not trust. */
    private static final int KEPT_MODE = 0b111_101_101;

    private static final int OWNER_READS = 0b100_000_000;

    private final Path root;
    private final Limits limits;
    private final ProgressMeter meter;
    private final Set<Path> directories = new HashSet<>();
    private final Map<Path, Path> links = new LinkedHashMap<>();
    private final byte[] buffer = new byte[1 << 16];
    private long bytes;
    private int entries;

    TreeWriter(Path root, Limits limits, ProgressMeter meter) throws IOException {
        this.root = Files.createDirectories(root);
        this.limits = limits;
        this.meter = meter;
        directories.add(root);
    }

    static Problem refusal(Object entry, String cause) {
        return new Problem(
                "is refused, because its entry '" + entry + "' " + cause, "get an archive without that entry");
    }

    /** Tells whether a normalised target leads out of a directory that holds the link. */
    static boolean leaves(Path directory, Path link, Path target) {
        return target.getRoot() != null
                || directory.relativize(link).resolveSibling(target).normalize().startsWith("..");
    }

    void directory(String name) throws IOException {
        Path path = inside(name, name);
        if (directories.contains(path)) {
            count();
        }
        makeDirectory(path, name);
    }

    void file(String name, InputStream content, int mode, @Nullable FileTime modified) throws IOException {
        Path path = vacated(name);
        try (OutputStream out = Files.newOutputStream(path, StandardOpenOption.CREATE_NEW)) {
            for (int count = 0; count >= 0; count = content.read(buffer)) {
                bytes += count;
                if (bytes > limits.bytes()) {
                    throw limits.tooLarge();
                }
                write(out, count, path);
                meter.add(count);
            }
        }
        if (modified != null) {
            Files.setLastModifiedTime(path, modified);
        }
        if (Trees.POSIX) {
            Files.setAttribute(path, "unix:mode", (mode & KEPT_MODE) | OWNER_READS);
        }
    }

    /** Counts an entry that is not written, so that the limits hold for it too. */
    void ignore(long size) throws IOException {
        count();
        bytes += size;
        if (bytes > limits.bytes()) {
            throw limits.tooLarge();
        }
    }

    /** A full disk must not be taken for a damaged archive. */
    private void write(OutputStream out, int count, Path path) throws FileSystemException {
        try {
            out.write(buffer, 0, count);
        } catch (IOException e) {
            throw new FileSystemException(path.toString(), null, Problem.causeOf(e));
        }
    }

    void hardLink(String name, String target) throws IOException {
        Path original = inside(target, name);
        Path linked = links.get(original);
        if (linked != null) {
            symbolicLink(name, linked.toString());
        } else if (!Files.isRegularFile(original)) {
            throw refusal(name, "is a hard link to '" + target + "', which is no earlier file");
        } else if (!original.equals(inside(name, name))) {
            Trees.duplicate(original, vacated(name));
        }
    }

    void symbolicLink(String name, String target) throws IOException {
        Path link = vacated(name);
        Path normal = parsed(target, name);
        if (leaves(root, link, normal)) {
            throw refusal(name, "is a link to '" + target + "', outside the archive");
        }
        links.put(link, normal.toString().isEmpty() ? Path.of(".") : normal);
    }

    void finish() throws IOException {
        for (Map.Entry<Path, Path> link : links.entrySet()) {
            Files.createSymbolicLink(link.getKey(), link.getValue());
        }
    }

    /** Makes room for a file or a link. Of two entries with one name, the later counts, as for tar. */
    private Path vacated(String name) throws IOException {
        Path path = inside(name, name);
        if (directories.contains(path)) {
            throw refusal(name, "is a directory too");
        }
        count();
        makeDirectory(path.resolveSibling(""), name);
        links.remove(path);
        Files.deleteIfExists(path);
        return path;
    }

    private void makeDirectory(Path path, String entry) throws IOException {
        if (directories.contains(path)) {
            return;
        }
        Path each = root;
        for (Path name : root.relativize(path)) {
            each = each.resolve(name);
            if (directories.add(each)) {
                if (links.containsKey(each) || Files.isRegularFile(each)) {
                    throw refusal(entry, "would be written through the link or file '" + root.relativize(each) + "'");
                }
                count();
                Files.createDirectories(each);
            }
        }
    }

    private Path inside(String name, String entry) throws Problem {
        Path relative = parsed(name, entry);
        if (relative.getRoot() != null || relative.startsWith("..")) {
            throw refusal(entry, "would lie outside the directory that it is unpacked into");
        }
        return root.resolve(relative);
    }

    private static Path parsed(String name, String entry) throws Problem {
        if (name.length() > 4096) {
            throw refusal(name.substring(0, 40) + "...", "has a name of more than 4096 characters");
        }
        try {
            return Path.of(name).normalize();
        } catch (InvalidPathException e) {
            throw new Problem(
                    "has an entry '" + entry + "' that is no path here: " + e.getReason(),
                    "if it is not ASCII, start the JVM in a UTF-8 locale");
        }
    }

    private void count() throws IOException {
        meter.add(0);
        if (++entries > limits.entries()) {
            throw limits.tooMany();
        }
    }
}
