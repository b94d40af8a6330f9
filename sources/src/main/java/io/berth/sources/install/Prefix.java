package io.berth.sources.install;

import io.berth.api.source.Installation;
import io.berth.api.source.Progress.Step;
import io.berth.sources.support.Limits;
import io.berth.sources.support.Problem;
import io.berth.sources.support.ProgressMeter;
import io.berth.sources.support.Trees;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Collectors;

/**
 * A prefix that this thread alone may change, until it closes it.
 *
 * <p>Each installation keeps its files in a tree of its own, and the prefix shows the trees laid over one another, the
 * latest on top and the files that they displaced at the bottom. The index changes in the same step as the files, and
 * whatever it does not name is left over from an interrupted change. A file that the owner has changed is the owner's,
 * and none of the owner's files is ever deleted.
 */
public final class Prefix implements AutoCloseable {
    /** The directory of a prefix that holds all of this. */
    public static final String RECORDS = ".berth";

    private static final Path INDEX = Path.of(RECORDS, "installed.properties");
    private static final long POLL_MILLIS = 100;

    private final Path root;
    private final Path records;
    private final Path displaced;
    private final Path keptNow;
    private final PrefixLock lock;
    private final Changeover changeover;

    private Prefix(Path root, PrefixLock lock) {
        this.root = root;
        this.lock = lock;
        records = root.resolve(RECORDS);
        displaced = records.resolve("displaced");
        keptNow = records.resolve("kept").resolve(Instant.now().toString().replace(':', '-'));
        changeover = new Changeover(root, records.resolve("change"), Trees.POSIX, () -> {});
    }

    /** Makes the prefix if need be, and waits for its lock. */
    public static Prefix open(Path path, Limits limits, ProgressMeter meter) throws IOException, InterruptedException {
        long began = System.nanoTime();
        for (boolean first = true; ; first = false) {
            Optional<Prefix> prefix = tryOpen(path);
            if (prefix.isPresent()) {
                return prefix.get();
            }
            if (System.nanoTime() - began > limits.step().toNanos()) {
                throw new Problem("another process is still changing " + path, "let it end, or end it");
            }
            if (first) {
                meter.begin(Step.WAITING);
            }
            Thread.sleep(POLL_MILLIS);
        }
    }

    /** Returns nothing if another thread or process holds the lock. */
    public static Optional<Prefix> tryOpen(Path path) throws IOException {
        if (!Files.isDirectory(path)) {
            if (Trees.exists(path)) {
                throw new Problem(path + " is no directory", "a prefix is the directory that holds lib/");
            }
            Files.createDirectories(path);
        }
        Path root = path.toRealPath();
        Optional<Prefix> prefix =
                PrefixLock.tryTake(root.resolve(RECORDS).resolve("lock")).map(lock -> new Prefix(root, lock));
        if (prefix.isPresent()) {
            try {
                prefix.get().tidy();
            } catch (IOException | RuntimeException e) {
                prefix.get().lock.close();
                throw e;
            }
        }
        return prefix;
    }

    /** This needs neither the lock nor write permission. */
    public static List<Installation> installed(Path root) throws IOException {
        List<Installation> installed = new ArrayList<>();
        if (hasInstallations(root)) {
            for (Index.Entry entry : Index.read(root.resolve(INDEX))) {
                installed.add(describe(entry, root));
            }
        }
        return installed;
    }

    public static boolean hasInstallations(Path root) {
        return Files.isDirectory(root) && !Files.notExists(root.resolve(INDEX));
    }

    public Path root() {
        return root;
    }

    /** Returns a new directory on the prefix's file system, which lasts until the lock is released. */
    public Path newWorkDirectory() throws IOException {
        return Files.createDirectories(records.resolve("work").resolve(newName()));
    }

    /** Returns what the installation of a name was made from. */
    public Optional<String> stampOf(String name) throws IOException {
        return find(name).map(Index.Entry::stamp);
    }

    /** Tells whether the prefix still has every file of an installation. */
    public boolean isWhole(String name) throws IOException {
        Optional<Index.Entry> entry = find(name);
        return entry.isPresent() && manifestOf(entry.get()).isWholeIn(root);
    }

    /** Moves {@code tree} out of its work directory. */
    public Installation install(String name, String source, String stamp, Path tree) throws IOException {
        // An archive of a prefix brings that prefix's records.
        Trees.delete(tree.resolve(RECORDS));
        for (Path file : Trees.leaves(tree)) {
            Trees.flush(tree.resolve(file));
        }
        Path arranged = newWorkDirectory();
        new Places(root, overlay(entries()).keySet()).arrange(tree, arranged);
        Index.Entry entry =
                new Index.Entry(name, source, Instant.now().truncatedTo(ChronoUnit.SECONDS), newName(), stamp);
        Manifest.write(arranged, sumsOf(entry));
        Files.move(arranged, Trees.withParents(treeOf(entry, root)), StandardCopyOption.ATOMIC_MOVE);
        List<Index.Entry> after = without(name);
        after.add(entry);
        List<String> kept = changeTo(after);
        return describe(entry, root).withKept(kept);
    }

    public Installation remove(String name) throws IOException {
        Optional<Index.Entry> entry = find(name);
        if (entry.isEmpty()) {
            throw notInstalled(name, installed(root));
        }
        return describe(entry.get(), root).withKept(changeTo(without(name)));
    }

    public static Problem notInstalled(String name, List<Installation> installed) {
        return new Problem(
                "'" + name + "' is not installed there",
                installed.isEmpty()
                        ? "nothing is"
                        : "these are: "
                                + installed.stream().map(Installation::name).collect(Collectors.joining(", ")));
    }

    /** Returns where the files are that the owner had changed. */
    private List<String> changeTo(List<Index.Entry> after) throws IOException {
        Map<Path, Manifest> was = overlay(entries());
        Map<Path, Path> will = new HashMap<>();
        overlay(after).forEach((path, manifest) -> will.put(path, manifest.file(path)));
        Set<Path> paths = new TreeSet<>(was.keySet());
        paths.addAll(will.keySet());
        paths.removeIf(path -> was.containsKey(path) && was.get(path).file(path).equals(will.get(path)));
        Set<Path> directories = new HashSet<>();
        for (Path path : paths) {
            requireRoom(path, was.keySet(), directories);
        }

        List<Path> kept = new ArrayList<>();
        Map<Path, Optional<Path>> wanted = new TreeMap<>();
        for (Path path : paths) {
            Path place = root.resolve(path);
            Path own = displaced.resolve(path);
            Manifest installed = was.get(path);
            if (Trees.exists(place) && (installed == null || !installed.isUnchanged(path, root))) {
                release(path).ifPresent(kept::add);
                if (!will.containsKey(path)) {
                    kept.add(place);
                    continue;
                }
                Trees.duplicate(place, own);
                if (installed != null) {
                    kept.add(own);
                }
            }
            wanted.put(
                    path,
                    Optional.ofNullable(will.get(path))
                            .or(() -> Optional.of(own).filter(Trees::exists)));
        }
        wanted.put(
                INDEX,
                after.isEmpty()
                        ? Optional.empty()
                        : Optional.of(Index.write(after, newWorkDirectory().resolve("index"))));
        changeover.apply(wanted);
        return kept.stream().map(root::relativize).map(Prefix::portable).toList();
    }

    /** Takes a file out of the displaced ones. Unless the prefix has it back, it is kept for good, where this returns. */
    private Optional<Path> release(Path path) throws IOException {
        Path own = displaced.resolve(path);
        if (!Trees.exists(own) || Manifest.isCopy(own, root.resolve(path))) {
            Files.deleteIfExists(own);
            return Optional.empty();
        }
        return Optional.of(Files.move(own, Trees.withParents(keptNow.resolve(path))));
    }

    private void requireRoom(Path path, Set<Path> installed, Set<Path> checked) throws Problem {
        String advice = "remove what is in the way, or use another prefix";
        if (Trees.isDirectory(root.resolve(path))) {
            throw new Problem("has a file '" + path + "', where " + root + " has a directory", advice);
        }
        for (Path above = path.getParent(); above != null && checked.add(above); above = above.getParent()) {
            Path place = root.resolve(above);
            if (Trees.exists(place) && (installed.contains(above) || !Files.isDirectory(place))) {
                throw Places.noRoomFor(above, root);
            }
        }
    }

    /** Returns, for each path, the topmost installation. */
    private Map<Path, Manifest> overlay(List<Index.Entry> entries) throws IOException {
        Map<Path, Manifest> files = new HashMap<>();
        for (Index.Entry entry : entries) {
            Manifest manifest = manifestOf(entry);
            Trees.leaves(treeOf(entry, root)).forEach(path -> files.put(path, manifest));
        }
        return files;
    }

    private void tidy() throws IOException {
        // Records in another format belong to another release, so they are left alone.
        entries();
        changeover.finish();
        Trees.delete(records.resolve("work"));
        List<Index.Entry> entries = entries();
        Set<Path> trees = entries.stream().map(entry -> treeOf(entry, root)).collect(Collectors.toSet());
        for (Path tree : Trees.children(records.resolve("trees"))) {
            if (!trees.contains(tree)) {
                Trees.delete(tree);
            }
        }
        Set<Path> sums = entries.stream().map(this::sumsOf).collect(Collectors.toSet());
        for (Path file : Trees.children(records.resolve("sums"))) {
            if (!sums.contains(file)) {
                Files.delete(file);
            }
        }
        for (Path path : Trees.leaves(displaced)) {
            if (trees.stream().noneMatch(tree -> Trees.exists(tree.resolve(path)))) {
                release(path);
            }
        }
    }

    /** Leaves no trace in a prefix that has no installation, but for what it keeps of the owner's. */
    @Override
    public void close() throws IOException {
        try (lock) {
            tidy();
            if (entries().isEmpty()) {
                Trees.delete(records.resolve("trees"));
                Trees.delete(records.resolve("sums"));
                Trees.delete(displaced);
                lock.retire();
                // The directory stays if another process has just taken the lock.
                boolean unused = records.toFile().delete();
            }
        }
    }

    private List<Index.Entry> entries() throws IOException {
        return Index.read(root.resolve(INDEX));
    }

    private Optional<Index.Entry> find(String name) throws IOException {
        return entries().stream().filter(entry -> entry.name().equals(name)).findFirst();
    }

    private List<Index.Entry> without(String name) throws IOException {
        List<Index.Entry> others = new ArrayList<>(entries());
        others.removeIf(entry -> entry.name().equals(name));
        return others;
    }

    private Path sumsOf(Index.Entry entry) {
        return records.resolve("sums").resolve(entry.tree());
    }

    private Manifest manifestOf(Index.Entry entry) throws IOException {
        return Manifest.read(treeOf(entry, root), sumsOf(entry));
    }

    private static String portable(Path path) {
        return path.toString().replace(File.separatorChar, '/');
    }

    private static Path treeOf(Index.Entry entry, Path root) {
        return root.resolve(RECORDS).resolve("trees").resolve(entry.tree());
    }

    private static Installation describe(Index.Entry entry, Path root) throws IOException {
        return new Installation(
                entry.name(),
                entry.source(),
                entry.time(),
                Trees.leaves(treeOf(entry, root)).stream()
                        .map(Prefix::portable)
                        .sorted()
                        .toList());
    }

    private static String newName() {
        return UUID.randomUUID().toString().substring(0, 13);
    }
}
