package io.berth.sources.install;

import io.berth.sources.support.Checksums;
import io.berth.sources.support.Trees;
import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Properties;

/** What a tree held when it was installed. The tree cannot tell: an edit in the prefix changes its hard link too. */
final class Manifest {
    private static final String LINK = "link";

    private final Path tree;
    private final Properties checksums = new Properties();

    private Manifest(Path tree) {
        this.tree = tree;
    }

    static void write(Path tree, Path file) throws IOException {
        Properties checksums = new Properties();
        for (Path path : Trees.leaves(tree)) {
            Path each = tree.resolve(path);
            checksums.setProperty(path.toString(), Files.isSymbolicLink(each) ? LINK : Checksums.of(each));
        }
        try (Writer out = Files.newBufferedWriter(Trees.withParents(file))) {
            checksums.store(out, null);
        }
        Trees.flush(file);
    }

    /** Without the file, the tree is all that there is to compare with. */
    static Manifest read(Path tree, Path file) throws IOException {
        Manifest manifest = new Manifest(tree);
        if (Files.exists(file)) {
            try (Reader in = Files.newBufferedReader(file)) {
                manifest.checksums.load(in);
            }
        }
        return manifest;
    }

    Path file(Path path) {
        return tree.resolve(path);
    }

    boolean isWholeIn(Path root) {
        return !checksums.isEmpty()
                && checksums.stringPropertyNames().stream().allMatch(path -> Trees.exists(root.resolve(path)));
    }

    /** Tells whether what lies at a path of the prefix is still what was installed. */
    boolean isUnchanged(Path path, Path root) throws IOException {
        Path place = root.resolve(path);
        String checksum = checksums.getProperty(path.toString(), LINK);
        return checksum.equals(LINK)
                ? isCopy(file(path), place)
                : Files.isRegularFile(place, LinkOption.NOFOLLOW_LINKS)
                        && Files.isReadable(place)
                        && checksum.equals(Checksums.of(place));
    }

    /** Tells whether putting a file or a link in a place would change nothing. */
    static boolean isCopy(Path file, Path place) throws IOException {
        if (Files.isSymbolicLink(file) && Files.isSymbolicLink(place)) {
            return place.resolveSibling(Files.readSymbolicLink(file))
                    .equals(place.resolveSibling(Files.readSymbolicLink(place)));
        }
        return Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)
                && Files.isRegularFile(place, LinkOption.NOFOLLOW_LINKS)
                && Files.mismatch(file, place) == -1;
    }
}
