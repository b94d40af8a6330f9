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
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Makes private copies.
 *
 * <p>The caller checks afterwards that the originals have not changed since they were inspected. The copies then hold the bytes
 * that were inspected.
 */
public final class Stager {
    private Stager() {}

    /** Hashes no file again that has not changed, unless the declaration pins its content. */
    public static Staged stage(Declaration declaration, Tree tree, Placing placing, Cache cache) throws Refusal {
        return stage(
                declaration.name(),
                tree,
                placing,
                null,
                new Digests(cache, declaration.get(Declaration.SHA256).isPresent()));
    }

    /** Copies an earlier copy, with the modules that it has opened. That one may still be mapped, so it cannot be loaded itself. */
    public static Staged restage(String backend, Staged earlier, Placing placing, Cache cache) throws Refusal {
        return stage(backend, earlier.copies().tree(), placing, earlier, new Digests(cache, true));
    }

    private static Staged stage(String backend, Tree tree, Placing placing, @Nullable Staged original, Digests digests)
            throws Refusal {
        Path directory = digests.cache().newDirectory(backend);
        Copies earlier = original == null ? null : original.copies();
        Staged staged = null;
        try {
            Layout layout = Layout.of(directory, tree, placing);
            Map<Library, String> hashes = new HashMap<>(earlier == null ? Map.of() : earlier.hashes());
            for (Library library : tree.copied()) {
                try (OutputStream out = create(layout.place(library))) {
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
            Copies files = new Copies(tree, layout, hashes);
            staged = new Staged(
                    layout.link(), files, original == null ? files.content() : original.content(), placing, digests);
            return staged;
        } catch (IOException e) {
            throw digests.cache().unusable(e);
        } finally {
            if (staged == null) {
                FileTrees.delete(directory);
            }
        }
    }

    static OutputStream create(Path copy) throws IOException {
        Path directory = copy.resolveSibling("");
        // The second tells why it fails, but throws and catches an exception for each level that is missing.
        if (!directory.toFile().mkdirs()) {
            Files.createDirectories(directory);
        }
        return Files.newOutputStream(copy, StandardOpenOption.CREATE_NEW);
    }
}
