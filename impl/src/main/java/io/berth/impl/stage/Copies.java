package io.berth.impl.stage;

import io.berth.impl.inspect.Library;
import io.berth.impl.inspect.Tree;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The files of a private copy at one moment. A module that is opened later makes a new value.
 *
 * @param hashes of the originals' bytes
 */
record Copies(Tree tree, Layout layout, Map<Library, String> hashes) {
    /** The place counts too for a library that can look around it, since another place may hold other data. */
    String content() {
        List<String> parts = new ArrayList<>();
        tree.libraries().forEach(library -> parts.add(hashes.getOrDefault(library, library.name())));
        Mirror.selfLocating(tree)
                .forEach(library -> parts.add(library.real().resolveSibling("").toString()));
        // The order in which modules were opened does not count.
        tree.modules().stream()
                .filter(Library::isPrivate)
                .map(module -> module.real() + " " + hashes.get(module))
                .sorted()
                .forEach(parts::add);
        return Sha256.of(parts);
    }
}
