package io.berth.impl.find;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/** Finds the way in which any user of the machine could decide what a path leads to. */
public final class Trust {
    public static final String ADVICE =
            "remove that permission (chmod o-w), or set trust = any in configuration io.berth";

    private static final int WRITABLE_BY_OTHERS = 0b10;
    private static final int STICKY = 0b10_0000_0000;

    private Trust() {}

    /** Checks the file, each directory above it, and each link on the way. */
    public static Optional<String> flaw(Path path) {
        try {
            return flaw(path.toAbsolutePath(), new HashSet<>());
        } catch (IOException e) {
            // What cannot be reached cannot be read either, and reading says why.
            return Optional.empty();
        }
    }

    public static boolean isOurs(Path path) throws IOException {
        return owner(path) == attribute(Path.of("/proc/self").toRealPath(), "uid");
    }

    private static Optional<String> flaw(Path path, Set<Path> links) throws IOException {
        Path parent = path.getParent();
        if (parent == null) {
            return Optional.empty();
        }
        Optional<String> above = flaw(parent, links);
        if (above.isPresent()) {
            return above;
        }
        Path directory = parent.toRealPath();
        Path entry = directory.resolve(path.getFileName());
        int mode = attribute(directory, "mode");
        if ((mode & WRITABLE_BY_OTHERS) != 0) {
            if ((mode & STICKY) == 0) {
                return Optional.of("anyone may replace what is in " + directory);
            }
            if (owner(entry) != 0 && !isOurs(entry)) {
                return Optional.of("anyone may add to " + directory + ", and " + entry + " belongs to another user");
            }
        }
        if (Files.isSymbolicLink(entry)) {
            return links.add(entry) ? flaw(directory.resolve(Files.readSymbolicLink(entry)), links) : Optional.empty();
        }
        boolean overwritable = Files.isRegularFile(entry) && (attribute(entry, "mode") & WRITABLE_BY_OTHERS) != 0;
        return overwritable ? Optional.of("anyone may overwrite " + entry) : Optional.empty();
    }

    private static int owner(Path path) throws IOException {
        return attribute(path, "uid");
    }

    private static int attribute(Path path, String name) throws IOException {
        return (Integer) Files.getAttribute(path, "unix:" + name, LinkOption.NOFOLLOW_LINKS);
    }
}
