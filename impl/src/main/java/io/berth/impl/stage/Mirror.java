package io.berth.impl.stage;

import io.berth.impl.find.Directories;
import io.berth.impl.find.Stamp;
import io.berth.impl.inspect.Library;
import io.berth.impl.inspect.Tree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Lays copies out as the originals lie, so that a library finds its data and plug-ins relative to itself. The libraries
 * are copies; the rest of their prefix is links.
 */
public final class Mirror {
    static final String ROOT = "root";

    private static final Set<String> LIBRARY_DIRECTORIES = Set.of("lib", "lib64", "bin");
    private static final int MAX_DEPTH_IN_PREFIX = 4;

    private Mirror() {}

    static Path place(Path staged, Path original) {
        return staged.resolve(ROOT).resolve(original.subpath(0, original.getNameCount()));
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

    /** Returns the libraries whose surroundings matter. For the others, a thousand links would be wasted. */
    static List<Library> selfLocating(Tree tree) {
        return tree.privateLibraries().stream().filter(Tree::locatesItself).toList();
    }

    /** Adds the links, once the copies are in place. */
    static void linkTheRest(Path staged, Tree tree) throws IOException {
        Set<Path> copied = tree.privateLibraries().stream().map(Library::real).collect(Collectors.toSet());
        Set<Path> mirrored = new LinkedHashSet<>();
        for (Library library : selfLocating(tree)) {
            Path prefix = prefixOf(library.real());
            for (Path copy : copied) {
                for (Path each = copy.getParent();
                        each != null && each.getParent() != null && each.startsWith(prefix);
                        each = each.getParent()) {
                    mirrored.add(each);
                }
            }
        }
        Directories directories = new Directories();
        for (Path directory : mirrored) {
            for (String name : directories.names(directory)) {
                Path original = directory.resolve(name);
                Path link = place(staged, original);
                if (!Files.exists(link, LinkOption.NOFOLLOW_LINKS)) {
                    // Another name for a library that was copied must lead to the copy.
                    Path real = Files.isSymbolicLink(original)
                            ? Objects.requireNonNullElse(Stamp.of(original).real(), original)
                            : original;
                    Files.createSymbolicLink(link, copied.contains(real) ? place(staged, real) : original);
                }
            }
        }
    }
}
