package io.berth.impl.stage;

import io.berth.impl.find.Stamp;
import io.berth.impl.find.StampCache;
import io.berth.impl.inspect.Library;
import io.berth.impl.inspect.ModuleSearch;
import io.berth.impl.inspect.Tree;
import io.berth.impl.os.FileTrees;
import io.berth.impl.support.Deadline;
import io.berth.impl.support.Failure.Step;
import io.berth.impl.support.Refusal;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Answers the calls of {@code dlopen} that one private copy makes, with private copies.
 *
 * <p>The modules that were expected have been copied with the library. Any other is copied when it is first opened, unless it
 * may belong to another release: it is newer than this copy, and one of the library's own files has changed too. The answer
 * for a file never changes, so a process that is restarted on this copy needs no new file.
 */
public final class Modules {
    private static final String LATE = "late";
    private static final int MAX_TRIES = 20;

    /**
     * What to open in place of a name.
     *
     * @param stub to open first, since it brings the file's dependencies; none if those are loaded already
     */
    public record Answer(Optional<Path> stub, Path file) {}

    private final ModuleSearch search;
    private final Digests digests;
    private final Path directory;
    private final Map<Library, Stamp> lateStamps = new ConcurrentHashMap<>();
    private final Set<Path> opened = ConcurrentHashMap.newKeySet();

    /** Replaced under this. */
    private volatile Copies copies;

    private volatile @Nullable Path firstOpened;

    // Guarded by this.
    private final Map<Library, Path> stubs = new LinkedHashMap<>();
    private final List<Path> mirrors = new ArrayList<>();
    private int directories;

    Modules(Copies copies, ModuleSearch search, Digests digests) {
        this.copies = copies;
        this.search = search;
        this.digests = digests;
        directory = copies.layout().directory();
        mirrors.add(directory);
        opened.addAll(search.openedBefore());
    }

    /**
     * Returns nothing if the name is left to the loader.
     *
     * @param opener the path by which the loader knows the calling library
     * @param mayLoad false if the library only asks whether the file is loaded
     * @param anywhere whether to copy a module from outside the library's prefix too
     */
    public synchronized Optional<Answer> find(String name, String opener, boolean mayLoad, boolean anywhere)
            throws Refusal {
        Optional<Library> needer = copies.tree().copied().stream()
                .filter(each -> place(each).toString().equals(opener))
                .findFirst();
        Optional<Path> file = locate(name, needer);
        Optional<Library> known = known(name, file);
        if (known.isEmpty() && mayLoad && file.filter(this::isForeignCode).isPresent()) {
            Path module = search.asInspected(file.orElseThrow());
            if (anywhere || search.isInItsPrefix(module)) {
                known = copy(module, needer.orElse(copies.tree().root()));
            }
            if (needer.isPresent()) {
                noteOpened(module);
            }
        }
        if (known.filter(Library::isPrivate).isEmpty()) {
            return Optional.empty();
        }
        Library library = known.orElseThrow();
        boolean needsStub = mayLoad && !copies.tree().libraries().contains(library);
        return Optional.of(new Answer(needsStub ? Optional.of(stubOf(library)) : Optional.empty(), place(library)));
    }

    private Optional<Path> locate(String name, Optional<Library> needer) throws Refusal {
        if (!name.contains("/") || name.startsWith("$")) {
            return needer.isEmpty() ? Optional.empty() : search.locate(name, needer.get(), copies.tree());
        }
        try {
            Path path = Path.of(name).toAbsolutePath();
            return mirrors.stream()
                    .flatMap(mirror -> Mirror.original(mirror, path).stream())
                    .findFirst()
                    .or(() -> Optional.of(path));
        } catch (InvalidPathException e) {
            return Optional.empty();
        }
    }

    /** A file is known by its place even after it has been replaced or deleted there. */
    private Optional<Library> known(String name, Optional<Path> file) {
        Tree tree = copies.tree();
        Optional<Library> byName = Optional.ofNullable(tree.byName().get(name));
        if (byName.filter(each -> tree.libraries().contains(each) || stubs.containsKey(each))
                .isPresent()) {
            return byName;
        } else if (file.isEmpty()) {
            return byName.or(() -> tree.modules().stream()
                    .filter(each -> name.equals(String.valueOf(each.path().getFileName())))
                    .findFirst());
        }
        Path inspected = search.asInspected(file.get());
        Path normal = inspected.normalize();
        Path real = Stamp.of(inspected).real();
        return tree.all()
                .filter(each -> each.real().equals(normal)
                        || search.asInspected(each.path()).normalize().equals(normal))
                .findFirst()
                .or(() -> tree.all().filter(each -> each.real().equals(real)).findFirst());
    }

    /** A plug-in's private copy is opened by its parent, and is no module of that one. */
    private boolean isForeignCode(Path file) {
        Path real = Stamp.of(file).real();
        Path runs = directory.resolve("../..").normalize();
        return real != null
                && !search.isCommon(real)
                && (!real.startsWith(runs)
                        || real.startsWith(copies.tree().root().real().resolveSibling("")));
    }

    /** Returns nothing if the file cannot be loaded. The loader then says so in its own words. */
    private Optional<Library> copy(Path module, Library opener) throws Refusal {
        for (int tries = 0; tries < MAX_TRIES; tries++) {
            awaitStill(Stamp.of(module));
            ModuleSearch.Extension larger;
            try {
                larger = search.extend(copies.tree(), module, opener);
            } catch (Refusal unloadable) {
                return Optional.empty();
            }
            if (tryCopy(larger)) {
                return known("", Optional.of(module));
            }
        }
        throw Step.STAGE.unloadable("opens " + module + ", which keeps changing", "try again when it has been written");
    }

    private void awaitStill(Stamp file) {
        if (search.isNewer(file)) {
            Duration left = search.settle().minus(Duration.between(file.changed(), Instant.now()));
            Deadline still = Deadline.in(left).orSooner(Deadline.in(search.settle()));
            while (!still.hasPassed()) {
                LockSupport.parkNanos(still.remaining().toNanos());
            }
        }
    }

    /** Tells whether the files stayed as they were read. */
    private boolean tryCopy(ModuleSearch.Extension larger) throws Refusal {
        Path into = newDirectory();
        ElfLayout layout = layout().extendedTo(larger.tree(), into);
        Map<Library, Stamp> stamps = new HashMap<>();
        layout.added()
                .forEach(each ->
                        stamps.put(each, Objects.requireNonNull(larger.stamps().get(each.path()))));
        requireSameRelease(stamps);
        Map<Library, String> hashes = new HashMap<>(copies.hashes());
        boolean unchanged = false;
        try {
            for (Library library : layout.added()) {
                try (OutputStream out = Stager.create(layout.place(library))) {
                    hashes.put(library, digests.copy(library.real(), out));
                }
            }
            layout.patch();
            unchanged = stamps.entrySet().stream()
                    .allMatch(each -> Stamp.of(each.getKey().path()).equals(each.getValue()));
        } catch (IOException e) {
            throw digests.cache().unusable(e);
        } finally {
            if (!unchanged) {
                FileTrees.delete(into);
            }
        }
        if (unchanged) {
            mirrors.add(into);
            lateStamps.putAll(stamps);
            copies = new Copies(larger.tree(), layout, hashes);
        }
        return unchanged;
    }

    private void requireSameRelease(Map<Library, Stamp> added) throws Refusal {
        Optional<Library> newer = added.keySet().stream()
                .filter(each -> search.isNewer(Objects.requireNonNull(added.get(each))))
                .findFirst();
        boolean replaced = newer.isPresent()
                && copies.tree().privateLibraries().stream()
                        .map(each -> Stamp.of(each.real()))
                        .anyMatch(stamp -> !stamp.exists() || search.isNewer(stamp));
        if (replaced) {
            throw Step.STAGE.unsuitable(
                    "opens " + newer.orElseThrow() + ", which has come with a later release",
                    "make the call again on the new generation");
        }
    }

    private Path stubOf(Library module) throws Refusal {
        Path stub = stubs.get(module);
        if (stub == null) {
            try {
                stub = layout().writeModuleStub(newDirectory(), module, stubs.keySet());
            } catch (IOException e) {
                throw digests.cache().unusable(e);
            }
            stubs.put(module, stub);
            noteOpened(module.path());
        }
        return stub;
    }

    private void noteOpened(Path module) {
        firstOpened = Objects.requireNonNullElse(firstOpened, module);
        if (copies.tree().modules().stream().anyMatch(each -> each.path().equals(module))) {
            search.relative(module).ifPresent(opened::add);
        }
    }

    private Path newDirectory() {
        return directory.resolve(LATE).resolve(Integer.toString(++directories));
    }

    private ElfLayout layout() {
        return (ElfLayout) copies.layout();
    }

    private Path place(Library library) {
        return copies.layout().place(library);
    }

    Copies copies() {
        return copies;
    }

    /** Returns the first file that a library of this copy has opened, other than a driver or one that it links to. */
    public Optional<Path> firstOpened() {
        return Optional.ofNullable(firstOpened);
    }

    /** Returns what this copy and those before it have opened in their prefix, for the next to copy at once. */
    public Set<Path> opened() {
        return Set.copyOf(opened);
    }

    /** Returns the stamps of the originals that have been replaced since they were opened. No inspection knows of those. */
    public Set<Stamp> changed() {
        Set<Stamp> changed = new HashSet<>();
        lateStamps.forEach((module, copied) -> {
            Stamp now = StampCache.at(module.path());
            if (now.exists() && !now.equals(copied)) {
                changed.add(now);
            }
        });
        return changed;
    }
}
