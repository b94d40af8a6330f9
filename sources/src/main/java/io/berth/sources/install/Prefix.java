package io.berth.sources.install;

import io.berth.api.source.Installation;
import io.berth.api.source.Progress.Step;
import io.berth.sources.support.Limits;
import io.berth.sources.support.Meter;
import io.berth.sources.support.Problem;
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
 * whatever it does not name is left over from an interrupted change.
 */
public final class Prefix implements AutoCloseable {
    /** The directory of a prefix that holds all of this. */
    public static final String RECORDS = ".berth";

    private static final Path INDEX = Path.of(RECORDS, "installed.properties");
    private static final long POLL_MILLIS = 100;

    private final Path root;
    private final Path records;
    private final Path displaced;
    private final Turn turn;
    private final Changeover changeover;

    private Prefix(Path root, Turn turn) {
        this.root = root;
        this.turn = turn;
        records = root.resolve(RECORDS);
        displaced = records.resolve("displaced");
        changeover = new Changeover(root, records.resolve("change"), Trees.POSIX, () -> {});
    }

    /** Makes the prefix if need be, and waits for its turn. */
    public static Prefix open(Path path, Limits limits, Meter meter) throws IOException, InterruptedException {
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

    /** Returns nothing if another is changing it. */
    public static Optional<Prefix> tryOpen(Path path) throws IOException {
        if (!Files.isDirectory(path)) {
            if (Trees.exists(path)) {
                throw new Problem(path + " is no directory", "a prefix is the directory that holds lib/");
            }
            Files.createDirectories(path);
        }
        Path root = path.toRealPath();
        Optional<Prefix> prefix =
                Turn.tryTake(root.resolve(RECORDS).resolve("lock")).map(turn -> new Prefix(root, turn));
        if (prefix.isPresent()) {
            try {
                prefix.get().tidy();
            } catch (IOException | RuntimeException e) {
                prefix.get().turn.close();
                throw e;
            }
        }
        return prefix;
    }

    /** Needs no turn, and no right to write. */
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

    /** Returns a new directory on the prefix's file system, which lasts for this turn. */
    public Path newWorkDirectory() throws IOException {
        return Files.createDirectories(records.resolve("work").resolve(newName()));
    }

    /** Returns what the installation of a name was made from. */
    public Optional<String> stampOf(String name) throws IOException {
        return find(name).map(Index.Entry::stamp);
    }

    /** Takes away {@code tree}, which lies in a work directory. */
    public Installation install(String name, String source, String stamp, Path tree) throws IOException {
        // An archive of a prefix brings that prefix's records.
        Trees.delete(tree.resolve(RECORDS));
        for (Path file : Trees.leaves(tree)) {
            Trees.flush(tree.resolve(file));
        }
        Index.Entry entry =
                new Index.Entry(name, source, Instant.now().truncatedTo(ChronoUnit.SECONDS), newName(), stamp);
        Files.move(tree, Trees.withParents(treeOf(entry, root)), StandardCopyOption.ATOMIC_MOVE);
        List<Index.Entry> after = without(name);
        after.add(entry);
        changeTo(after);
        return describe(entry, root);
    }

    public Installation remove(String name) throws IOException {
        Optional<Index.Entry> entry = find(name);
        if (entry.isEmpty()) {
            throw notInstalled(name, installed(root));
        }
        Installation removed = describe(entry.get(), root);
        changeTo(without(name));
        return removed;
    }

    public static Problem notInstalled(String name, List<Installation> installed) {
        return new Problem(
                "'" + name + "' is not installed there",
                installed.isEmpty()
                        ? "nothing is"
                        : "these are: "
                                + installed.stream().map(Installation::name).collect(Collectors.joining(", ")));
    }

    private void changeTo(List<Index.Entry> after) throws IOException {
        List<Index.Entry> before = entries();
        Map<Path, Path> was = overlay(before);
        Map<Path, Path> will = overlay(after);
        Set<Path> paths = new TreeSet<>(was.keySet());
        paths.addAll(will.keySet());
        paths.removeIf(path -> will.containsKey(path) && will.get(path).equals(was.get(path)));

        Set<Path> directories = new HashSet<>();
        Map<Path, Optional<Path>> wanted = new TreeMap<>();
        for (Path path : paths) {
            requireRoom(path, was.keySet(), directories);
            Path own = displaced.resolve(path);
            if (!was.containsKey(path) && Trees.exists(root.resolve(path))) {
                Trees.duplicate(root.resolve(path), own);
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
    }

    /** The owner's links to directories are followed. An installed one is not, or two archives could make a way out. */
    private void requireRoom(Path path, Set<Path> installed, Set<Path> checked) throws Problem {
        String advice = "remove what is in the way, or use another prefix";
        if (Trees.isDirectory(root.resolve(path))) {
            throw new Problem("has a file '" + path + "', where " + root + " has a directory", advice);
        }
        for (Path above = path.getParent(); above != null && checked.add(above); above = above.getParent()) {
            Path place = root.resolve(above);
            if (Trees.exists(place) && (installed.contains(above) || !Files.isDirectory(place))) {
                throw new Problem("has a directory '" + above + "', where " + root + " has a file or a link", advice);
            }
        }
    }

    /** Returns, for each path, the topmost file. */
    private Map<Path, Path> overlay(List<Index.Entry> entries) throws IOException {
        Map<Path, Path> files = new HashMap<>();
        for (Index.Entry entry : entries) {
            Path tree = treeOf(entry, root);
            Trees.leaves(tree).forEach(path -> files.put(path, tree.resolve(path)));
        }
        return files;
    }

    private void tidy() throws IOException {
        // Another format's leftovers are not ours to judge.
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
        for (Path path : Trees.leaves(displaced)) {
            if (trees.stream().noneMatch(tree -> Trees.exists(tree.resolve(path)))) {
                Files.delete(displaced.resolve(path));
            }
        }
    }

    /** Leaves no trace in a prefix that has no installation. */
    @Override
    public void close() throws IOException {
        try (turn) {
            tidy();
            if (entries().isEmpty()) {
                Trees.delete(records.resolve("trees"));
                Trees.delete(displaced);
                turn.retire();
                // It stays if the next in turn has begun.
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

    private static Path treeOf(Index.Entry entry, Path root) {
        return root.resolve(RECORDS).resolve("trees").resolve(entry.tree());
    }

    private static Installation describe(Index.Entry entry, Path root) throws IOException {
        return new Installation(
                entry.name(),
                entry.source(),
                entry.time(),
                Trees.leaves(treeOf(entry, root)).stream()
                        .map(path -> path.toString().replace(File.separatorChar, '/'))
                        .sorted()
                        .toList());
    }

    private static String newName() {
        return UUID.randomUUID().toString().substring(0, 13);
    }
}
