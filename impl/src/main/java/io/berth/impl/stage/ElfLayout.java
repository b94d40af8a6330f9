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
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Copies in a mirror of their prefix, opened through a library that needs them all.
 *
 * <pre>
 * root/opt/acme/lib/libfoo.so.1.2   the copy; in a process that it shares, its names start with a tag
 * load/4Qxfoo.so.1                  a link to it, by which the loader learns each of its names
 * load/stub.so                      needs them all
 * load/common-0.so                  see {@link CommonLibraries}
 * load/berth-host, load/guard.so    see {@link NativeParts}
 * late/1/root/...                   a module that was copied when it was opened
 * </pre>
 */
final class ElfLayout implements Layout {
    private static final String LOAD = "load";

    private final Path directory;
    private final Tree tree;
    private final Placing placing;
    private final Map<String, String> newNames;
    private final Map<Library, Path> places;

    /** The copies that this adds to the layout that it extends. */
    private final List<Library> added;

    private List<LinkFarm> crowdedFarms = List.of();

    ElfLayout(Path directory, Tree tree, Placing placing) throws Refusal {
        this(
                directory,
                tree,
                placing,
                placing.parent() == null ? Map.of() : placing.parent().layout().newNames(),
                Map.of());
    }

    private ElfLayout(
            Path directory,
            Tree tree,
            Placing placing,
            Map<String, String> earlierNames,
            Map<Library, Path> earlierPlaces)
            throws Refusal {
        this.directory = directory;
        this.tree = tree;
        this.placing = placing;
        newNames = new LinkedHashMap<>(earlierNames);
        places = new HashMap<>(earlierPlaces);
        added = tree.copied().stream()
                .filter(library -> !earlierPlaces.containsKey(library))
                .toList();
        added.forEach(library -> places.put(library, Mirror.place(directory, library.real())));
        for (Library library : tree.copied()) {
            rename(library);
        }
    }

    /** Returns the layout of a tree with more modules, which go into a directory of their own. */
    ElfLayout extendedTo(Tree larger, Path forTheNew) throws Refusal {
        return new ElfLayout(forTheNew, larger, placing, newNames, places);
    }

    /** A library that keeps its names still loses one that is a path, since the loader would open the original by that. */
    private void rename(Library library) throws Refusal {
        if (!placing.alone() && library.elf().stackHeader() == null) {
            throw Step.STAGE.unloadable(
                    "would make the JVM's stacks executable, because " + library + " has no GNU_STACK segment",
                    "link it with -z noexecstack");
        }
        List<String> names = tree.namesOf(library).stream()
                .filter(name -> !newNames.containsKey(name) && (!placing.alone() || name.contains("/")))
                .toList();
        for (String name : names) {
            if (!ElfPatch.canRename(name)) {
                throw Step.STAGE
                        .unloadable(
                                "has or needs a library named '" + name + "', which cannot be given a private name",
                                "link it with a SONAME that starts with 'lib'")
                        .curableByAProcess("it has a library named '" + name + "', which cannot be renamed");
            }
        }
        if (!names.isEmpty()) {
            String family = placing.family();
            String tag = family != null
                    ? Tags.ofFamily(family)
                    : Tags.unused(Tags.Style.BEGINNING, names, ElfPatch::renamed);
            names.forEach(name -> newNames.put(name, ElfPatch.renamed(name, tag)));
        }
    }

    @Override
    public Path directory() {
        return directory;
    }

    @Override
    public Map<String, String> newNames() {
        return newNames;
    }

    @Override
    public Path place(Library library) {
        return Objects.requireNonNull(places.get(library));
    }

    Tree tree() {
        return tree;
    }

    List<Library> added() {
        return added;
    }

    @Override
    public Path link() throws IOException {
        patch();
        Path stub = writeStub(directory.resolve(LOAD), tree.libraries());
        if (placing.alone()) {
            NativeParts.writeHost(
                    stub,
                    tree.root().isPrivate() ? place(tree.root()) : tree.root().real());
        } else {
            NativeParts.writeGuardIfNeeded(stub, tree);
        }
        return stub;
    }

    /** Finishes the added copies, once they are in place. */
    void patch() throws IOException {
        for (Library library : added) {
            ElfPatch.apply(place(library), library.elf(), newNames, !placing.alone());
        }
        crowdedFarms = Mirror.linkTheRest(directory, added, directory.resolveSibling(""));
    }

    @Override
    public List<LinkFarm> crowdedFarms() {
        return crowdedFarms;
    }

    /**
     * Writes the stub of a module. In a process that it shares, the libraries that a C program would have in its global scope
     * are not there, so the stub needs those too.
     */
    Path writeModuleStub(Path into, Library module, Collection<Library> openedEarlier) throws IOException {
        Set<Library> scope = new LinkedHashSet<>();
        if (!placing.alone()) {
            scope.addAll(tree.libraries());
        }
        scope.addAll(tree.closureOf(module));
        if (!placing.alone()) {
            scope.addAll(openedEarlier);
        }
        return writeStub(into, scope);
    }

    /** Each copy is needed by its path first, which is then what {@code $ORIGIN} and {@code dladdr} tell it. */
    private Path writeStub(Path into, Collection<Library> libraries) throws IOException {
        Path stub = Files.createDirectories(into).resolve("stub.so");
        List<String> needed = new ArrayList<>();
        CommonLibraries common = new CommonLibraries(libraries);
        List<String> first = new ArrayList<>();
        for (Library library : libraries) {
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
            } else if (placing.alone()) {
                // The loader has chosen its C library already, and must not be given a second.
                needed.add(
                        library.sharing() == Sharing.RUNTIME
                                ? library.name()
                                : library.path().toString());
            } else if (common.isAmbiguous(library)) {
                first.add(CommonLibraries.writeStub(library, into.resolve("common-" + first.size() + ".so"))
                        .toString());
            } else {
                needed.add(library.name());
            }
        }
        // The loader works through the list in order, so these have had their say before a copy asks for the same name.
        needed.addAll(0, first);
        String directories = placing.alone() ? "$ORIGIN" : common.searchPath();
        return Files.write(stub, ElfStub.needing(needed, directories, placing.alone()));
    }
}
