package io.berth.impl.stage;

import io.berth.impl.find.Machine;
import io.berth.impl.inspect.Library;
import io.berth.impl.inspect.Tree;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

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

    /**
     * Adds the links, once the copies are in place. Returns the crowded directories, the innermost first.
     *
     * @param run where spares are kept
     */
    static List<LinkFarm> linkTheRest(Path staged, List<Library> libraries, Path run) throws IOException {
        Map<Path, Path> copies = new HashMap<>();
        libraries.forEach(library -> copies.put(library.real(), place(staged, library.real())));
        Set<Path> mirrored = new TreeSet<>(Comparator.reverseOrder());
        for (Path prefix : libraries.stream()
                .filter(Tree::locatesItself)
                .map(library -> Machine.prefixOf(library.real()))
                .distinct()
                .toList()) {
            for (Path copy : copies.keySet()) {
                for (Path each = copy.getParent();
                        each != null && each.getParent() != null && each.startsWith(prefix);
                        each = each.getParent()) {
                    mirrored.add(each);
                }
            }
        }
        List<LinkFarm> crowded = new ArrayList<>();
        for (Path directory : mirrored) {
            LinkFarm farm = LinkFarm.fill(directory, place(staged, directory), copies, SpareFarms.take(run, directory));
            if (farm.isCrowded()) {
                crowded.add(farm);
            }
        }
        return crowded;
    }
}
