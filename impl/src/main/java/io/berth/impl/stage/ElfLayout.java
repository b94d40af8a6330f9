package io.berth.impl.stage;

import io.berth.impl.inspect.ElfPatch;
import io.berth.impl.inspect.ElfStub;
import io.berth.impl.inspect.Library;
import io.berth.impl.inspect.Sharing;
import io.berth.impl.inspect.Tree;
import io.berth.impl.support.Failure.Step;
import io.berth.impl.support.Refusal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Copies in a mirror of their prefix, opened through a library that needs them all.
 *
 * <pre>
 * root/opt/acme/lib/libfoo.so.1.2   the copy, whose names start with a tag
 * load/4Qxfoo.so.1                  a link to it, by which the loader learns each of its new names
 * load/stub.so                      needs them all
 * </pre>
 */
final class ElfLayout implements Layout {
    private final Path directory;
    private final Tree tree;
    private final Map<String, String> newNames;

    ElfLayout(Path directory, Tree tree, @Nullable String family, @Nullable Staged parent) throws Refusal {
        this.directory = directory;
        this.tree = tree;
        newNames = newNames(tree, family, parent);
    }

    @Override
    public Path directory() {
        return directory;
    }

    @Override
    public Map<String, String> newNames() {
        return newNames;
    }

    private static Map<String, String> newNames(Tree tree, @Nullable String family, @Nullable Staged parent)
            throws Refusal {
        Map<String, String> newNames =
                new LinkedHashMap<>(parent == null ? Map.of() : parent.layout().newNames());
        for (Library library : tree.privateLibraries()) {
            if (library.elf().stackHeader() < 0) {
                throw Step.STAGE.unloadable(
                        "would make the JVM's stacks executable, because " + library + " has no GNU_STACK segment",
                        "link it with -z noexecstack");
            }
            List<String> names = tree.namesOf(library);
            for (String name : names) {
                if (!ElfPatch.canRename(name)) {
                    throw Step.STAGE.unloadable(
                            "has or needs a library named '" + name + "', which cannot be given a private name",
                            "link it with a SONAME that starts with 'lib'");
                }
            }
            String tag = family != null
                    ? Tags.ofFamily(family)
                    : Tags.unused(Tags.Style.BEGINNING, names, ElfPatch::renamed);
            names.forEach(name -> newNames.put(name, ElfPatch.renamed(name, tag)));
        }
        return newNames;
    }

    @Override
    public Path place(Library library) {
        return Mirror.place(directory, library.real());
    }

    @Override
    public Path link() throws IOException {
        for (Library library : tree.privateLibraries()) {
            ElfPatch.apply(place(library), library.elf(), newNames);
        }
        Mirror.linkTheRest(directory, tree);
        return writeStub();
    }

    /** Each copy is needed by its path first, which is then what {@code $ORIGIN} and {@code dladdr} tell it. */
    private Path writeStub() throws IOException {
        Path stub = directory.resolve("load").resolve("stub.so");
        Files.createDirectory(stub.resolveSibling(""));
        List<String> needed = new ArrayList<>();
        Set<String> runpath = new LinkedHashSet<>(List.of("$ORIGIN"));
        for (Library library : tree.libraries()) {
            if (library.isPrivate()) {
                Path copy = place(library);
                needed.add(copy.toString());
                for (String name : tree.namesOf(library)) {
                    String newName = newNames.getOrDefault(name, name);
                    Files.createSymbolicLink(stub.resolveSibling(newName), copy);
                    needed.add(newName);
                }
            } else if (library.sharing() == Sharing.PARENT) {
                needed.add(newNames.getOrDefault(library.name(), library.name()));
            } else {
                needed.add(library.name());
                runpath.add(library.path().resolveSibling("").toString());
            }
        }
        return Files.write(stub, ElfStub.needing(needed, String.join(":", runpath)));
    }
}
