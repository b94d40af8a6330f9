package io.berth.impl.stage;

import io.berth.impl.inspect.Library;
import io.berth.impl.inspect.PePatch;
import io.berth.impl.inspect.Sharing;
import io.berth.impl.inspect.Tree;
import io.berth.impl.support.Failure.Step;
import io.berth.impl.support.Refusal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * All copies side by side, where Windows looks first.
 *
 * <pre>
 * foo.04q    the copy of foo.dll, which imports bar.04r
 * bar.04r    the copy of bar.dll
 * stub.txt   lists them
 * </pre>
 */
final class DllLayout implements Layout {
    private final Path directory;
    private final Tree tree;
    private final Map<String, String> newNames = new HashMap<>();

    DllLayout(Path directory, Tree tree) throws Refusal {
        this.directory = directory;
        this.tree = tree;
        for (Library library : tree.privateLibraries()) {
            List<String> names = tree.namesOf(library);
            // A file has one name, which must fit wherever one of the old ones is spelled.
            String shortest =
                    names.stream().min(Comparator.comparingInt(String::length)).orElseThrow();
            String tag = Tags.unused(Tags.Style.EXTENSION, List.of(shortest), PePatch::renamed);
            names.forEach(name -> newNames.put(name, PePatch.renamed(shortest, tag)));
        }
        for (Library library : tree.privateLibraries()) {
            for (String name : library.binary().needed()) {
                if (newNames.containsKey(name) && !PePatch.canRename(name)) {
                    throw Step.STAGE.unloadable(
                            "needs a library named '" + name + "', which cannot be given a private name",
                            "give it an ASCII name that ends in .dll, or name it in 'shared'");
                }
            }
        }
    }

    @Override
    public Path directory() {
        return directory;
    }

    @Override
    public Path place(Library library) {
        return directory.resolve(newName(library));
    }

    @Override
    public Map<String, String> newNames() {
        return newNames;
    }

    private String newName(Library library) {
        return Objects.requireNonNull(newNames.get(library.name()));
    }

    @Override
    public Path link() throws IOException {
        List<String> listed = new ArrayList<>();
        for (Library library : tree.libraries()) {
            if (library.isPrivate()) {
                PePatch.apply(place(library), library.pe(), newNames);
                listed.add(newName(library));
            } else if (library.sharing() != Sharing.RUNTIME || library.neededBy() == null) {
                listed.add(library.real().toString());
            }
        }
        return Files.write(directory.resolve("stub.txt"), listed);
    }
}
