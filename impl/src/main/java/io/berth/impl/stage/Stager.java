package io.berth.impl.stage;

import io.berth.impl.declare.Declaration;
import io.berth.impl.inspect.Library;
import io.berth.impl.inspect.Tree;
import io.berth.impl.os.Cache;
import io.berth.impl.os.FileTrees;
import io.berth.impl.support.Refusal;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Makes private copies.
 *
 * <p>The caller checks afterwards that the originals have not changed since they were inspected. The copies then hold the
 * bytes that were inspected.
 */
public final class Stager {
    private Stager() {}

    /**
     * Hashes no file again that has not changed, unless the declaration pins its content.
     *
     * @param family set if a process can load only one of its kind. All such copies have the same names, so a plug-in
     *     that was staged for one links to whichever is loaded.
     * @param parent the copy that a plug-in links to
     */
    public static Staged stage(
            Declaration declaration, Tree tree, @Nullable String family, @Nullable Staged parent, Cache cache)
            throws Refusal {
        return stage(
                declaration.name(),
                tree,
                family,
                parent,
                null,
                new Digests(cache, declaration.get(Declaration.SHA256).isPresent()));
    }

    /** Copies an earlier copy. That one may still be mapped, so it cannot be loaded itself. */
    public static Staged restage(String backend, Staged earlier, @Nullable Staged parent, Cache cache) throws Refusal {
        return stage(backend, earlier.tree(), earlier.family(), parent, earlier, new Digests(cache, true));
    }

    private static Staged stage(
            String backend,
            Tree tree,
            @Nullable String family,
            @Nullable Staged parent,
            @Nullable Staged earlier,
            Digests digests)
            throws Refusal {
        Path directory = digests.cache().newDirectory(backend);
        Staged staged = null;
        try {
            Layout layout = Layout.of(directory, tree, family, parent);
            Map<Library, String> hashes = new HashMap<>(earlier == null ? Map.of() : earlier.hashes());
            for (Library library : tree.privateLibraries()) {
                Path copy = layout.place(library);
                Files.createDirectories(copy.resolveSibling(""));
                try (OutputStream out = Files.newOutputStream(copy, StandardOpenOption.CREATE_NEW)) {
                    if (earlier == null) {
                        hashes.put(library, digests.copy(library.real(), out));
                    } else {
                        Digests.transfer(earlier.layout().place(library), out);
                    }
                }
            }
            if (!hashes.containsKey(tree.root())) {
                hashes.put(tree.root(), digests.copy(tree.root().real(), OutputStream.nullOutputStream()));
            }
            staged = new Staged(directory, layout, layout.link(), tree, hashes, content(tree, hashes), family);
            return staged;
        } catch (IOException e) {
            throw digests.cache().unusable(e);
        } finally {
            if (staged == null) {
                FileTrees.delete(directory);
            }
        }
    }

    /** The place counts too for a library that can look around it, since another place may hold other data. */
    private static String content(Tree tree, Map<Library, String> hashes) {
        List<String> parts = new ArrayList<>();
        tree.libraries().forEach(library -> parts.add(hashes.getOrDefault(library, library.name())));
        Mirror.selfLocating(tree)
                .forEach(library -> parts.add(library.real().resolveSibling("").toString()));
        return Sha256.of(parts);
    }
}
