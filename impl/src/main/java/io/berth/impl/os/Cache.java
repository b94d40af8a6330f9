package io.berth.impl.os;

import io.berth.impl.support.Deadline;
import io.berth.impl.support.Failure.Step;
import io.berth.impl.support.Refusal;
import io.berth.impl.support.Text;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One runtime's use of a cache directory, which others may use at the same time.
 *
 * <p>Each runtime works in its own directory under {@code runs/}, and holds a lock on a file there. The kernel drops the
 * lock however the process ends, so a directory whose lock is free is swept. What lies outside {@code runs/} is shared.
 */
public final class Cache implements AutoCloseable {
    public static final String MOVE_IT = "move it with 'cache' in configuration io.berth or with BERTH_CACHE";

    private static final FileAttribute<?>[] PRIVATE = FileAccess.current().ownerOnly();
    private static final String RUNS = "runs";
    private static final String LOCK = "lock";
    private static final Duration RETRY = Duration.ofSeconds(3);

    /** What a class path splits at, and what the loader expands. */
    private static final Pattern SPECIAL = Pattern.compile(File.pathSeparator + "|\\$\\{?(ORIGIN|LIB|PLATFORM)\\b");

    /** A run this young may not have taken its lock yet. */
    private static final Duration STARTING = Duration.ofMinutes(1);

    /** Closing any descriptor of a file drops the process's lock on it, so a process never opens its own runs' locks. */
    private static final String THIS_PROCESS = ProcessHandle.current().pid() + "-"
            + ProcessHandle.current()
                    .info()
                    .startInstant()
                    .orElse(Instant.EPOCH)
                    .toEpochMilli() + "-";

    private record Run(Path directory, FileChannel lock) {}

    private record Checked(Path directory, Deadline until) {}

    private final Map<String, Checked> checked = new ConcurrentHashMap<>();
    private final Path root;
    private final boolean trustAnyone;
    private final AtomicLong serial = new AtomicLong();

    /** Guarded by this. */
    private @Nullable Run run;

    /** Guarded by this. */
    private boolean closed;

    /** Touches nothing until it is used. */
    public Cache(Path root, boolean trustAnyone) {
        this.root = root;
        this.trustAnyone = trustAnyone;
    }

    public boolean trustsAnyone() {
        return trustAnyone;
    }

    /** Makes a directory whose real path no runtime has used or will use again. */
    public Path newDirectory(String label) throws Refusal {
        try {
            return Files.createDirectory(runDirectory().resolve(label + "-" + serial.incrementAndGet()));
        } catch (IOException e) {
            throw unusable(e);
        }
    }

    /** Returns a shared directory to read from. It may have gone: it is checked at most once a second. */
    public Path recentlyChecked(String name) throws IOException {
        Checked last = checked.get(name);
        if (last == null || last.until().hasPassed()) {
            last = new Checked(privateDirectory(name), Deadline.in(Duration.ofSeconds(1)));
            checked.put(name, last);
        }
        return last.directory();
    }

    /** Tells whether a file goes when this runtime stops, as those of a bundle do. */
    public synchronized boolean isOfThisRun(Path file) {
        return run != null && file.startsWith(run.directory());
    }

    /** Explains a failure to write here. Nothing announces that a disk has room again, so it is retried. */
    public Refusal unusable(IOException e) {
        return refusal(
                "cannot be copied into the cache " + root + ": " + Text.of(e), "make room or mend that, or " + MOVE_IT);
    }

    private static Refusal refusal(String cause, String advice) {
        return Step.STAGE.unloadable(cause, advice).retryAfter(RETRY);
    }

    /** Starts anew if someone has emptied the cache. */
    private synchronized Path runDirectory() throws IOException, Refusal {
        if (closed) {
            throw new IOException("Berth has stopped");
        }
        if (run == null || !Files.exists(run.directory().resolve(LOCK))) {
            if (run != null) {
                run.lock().close();
            }
            run = null;
            Path runs = privateDirectory(RUNS);
            Matcher special = SPECIAL.matcher(runs.toString());
            if (special.find()) {
                throw refusal(
                        "cannot run from the cache " + root + ", since a search path cannot hold the '"
                                + special.group() + "' in " + runs,
                        MOVE_IT);
            }
            sweep(runs);
            run = start(runs);
        }
        return run.directory();
    }

    private Run start(Path runs) throws IOException, Refusal {
        Path directory = Files.createDirectory(
                runs.resolve(THIS_PROCESS + UUID.randomUUID().toString().substring(0, 8)), PRIVATE);
        Path unlocked = directory.resolve("starting");
        FileChannel lock =
                FileChannel.open(unlocked, Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE), PRIVATE);
        try {
            if (!Files.isExecutable(unlocked)) {
                throw refusal("cannot run from the cache " + root + ", which is on a noexec mount", MOVE_IT);
            }
            lock.lock();
            Files.move(unlocked, directory.resolve(LOCK));
            return new Run(directory, lock);
        } catch (IOException | Refusal e) {
            lock.close();
            FileTrees.delete(directory);
            throw e;
        }
    }

    /** Returns a directory that this user's runtimes share. */
    public Path privateDirectory(String name) throws IOException {
        Path directory = root.resolve(name);
        if (Files.exists(directory, LinkOption.NOFOLLOW_LINKS)
                && !Files.isDirectory(directory, LinkOption.NOFOLLOW_LINKS)) {
            Files.deleteIfExists(directory);
        }
        Files.createDirectories(directory, PRIVATE);
        if (!FileAccess.current().isOurs(directory)) {
            throw new IOException(directory + " belongs to another user");
        }
        Optional<String> flaw =
                trustAnyone ? Optional.empty() : FileAccess.current().flaw(directory);
        if (flaw.isPresent()) {
            throw new IOException(flaw.get() + " (run chmod +t or chmod o-w on that, or set trust = any)");
        }
        FileAccess.current().restrict(directory);
        return directory.toRealPath();
    }

    private static void sweep(Path runs) throws IOException {
        List<Path> others;
        try (Stream<Path> all = Files.list(runs)) {
            others = all.filter(each -> String.valueOf(each.getFileName()).matches("\\d+-\\d+-\\p{XDigit}{8}"))
                    .filter(each -> !String.valueOf(each.getFileName()).startsWith(THIS_PROCESS))
                    .toList();
        }
        others.stream().filter(Cache::isAbandoned).forEach(FileTrees::delete);
    }

    private static boolean isAbandoned(Path run) {
        try {
            try (FileChannel lock = FileChannel.open(run.resolve(LOCK), StandardOpenOption.WRITE)) {
                return lock.tryLock() != null;
            } catch (NoSuchFileException e) {
                return Files.getLastModifiedTime(run).toInstant().plus(STARTING).isBefore(Instant.now());
            }
        } catch (IOException | OverlappingFileLockException e) {
            // Another runtime is sweeping it.
            return false;
        }
    }

    @Override
    public synchronized void close() throws IOException {
        closed = true;
        if (run != null) {
            // Windows deletes no directory that holds an open file.
            run.lock().close();
            FileTrees.delete(run.directory());
        }
    }
}
