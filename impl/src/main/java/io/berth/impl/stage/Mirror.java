package io.berth.impl.stage;

import io.berth.impl.find.Directories;
import io.berth.impl.find.Machine;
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
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Lays copies out as the originals lie, so that a library finds its data and plug-ins relative to itself. The libraries
 * are copies; the rest of their prefix is links.
 */
final class Mirror {
    static final String ROOT = "root";

    private Mirror() {}

    static Path place(Path staged, Path original) {
        return staged.resolve(ROOT).resolve(original.subpath(0, original.getNameCount()));
    }

    /** Returns the path that one in the mirror of a directory stands for. */
    static Optional<Path> original(Path staged, Path mirrored) {
        Path root = staged.resolve(ROOT);
        return Optional.of(mirrored)
                .filter(path -> path.startsWith(root))
                .map(path -> Path.of(path.toString().substring(root.toString().length())));
    }

    /** Returns the libraries whose surroundings matter. For the others, a thousand links would be wasted. */
    static List<Library> selfLocating(Tree tree) {
        return tree.privateLibraries().stream().filter(Tree::locatesItself).toList();
    }

    /** Adds the links, once the copies are in place. */
    static void linkTheRest(Path staged, List<Library> libraries) throws IOException {
        Set<Path> copied = libraries.stream().map(Library::real).collect(Collectors.toSet());
        Set<Path> mirrored = new LinkedHashSet<>();
        for (Path prefix : libraries.stream()
                .filter(Tree::locatesItself)
                .map(library -> Machine.prefixOf(library.real()))
                .distinct()
                .toList()) {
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
