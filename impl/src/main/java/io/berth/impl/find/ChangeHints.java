package io.berth.impl.find;

import static java.nio.file.StandardWatchEventKinds.ENTRY_CREATE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_DELETE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_MODIFY;

import io.berth.impl.os.FileAccess;
import io.berth.impl.os.LibraryName;
import io.berth.impl.support.Background;
import io.berth.impl.support.Retry;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Tells that something in a directory may have changed, sooner than the next poll would. It keeps quiet about files that
 * cannot matter, such as a log that grows. Where that guess is wrong, the poll finds the change.
 *
 * <p>Only its own thread speaks to the JDK's service. That has a thread too, which a full heap ends for good, and every
 * later request to it then waits for ever. Polling covers that.
 */
final class ChangeHints {
    private static final long STOP_MILLIS = 5000;

    private final WatchService service;
    private final Predicate<Path> tellUsers;
    private final Runnable rescan;
    private final Thread thread;
    private final AtomicReference<@Nullable Set<Path>> requested = new AtomicReference<>();
    private Set<WatchKey> keys = Set.of();
    private volatile boolean closed;

    /**
     * Starts to listen.
     *
     * @param tellUsers tells the backends that rest on a file, given by its real path, and returns whether there are any
     * @param rescan is for a change that could concern any backend
     */
    ChangeHints(Predicate<Path> tellUsers, Runnable rescan) throws IOException {
        this.tellUsers = tellUsers;
        this.rescan = rescan;
        service = FileSystems.getDefault().newWatchService();
        Runnable work = this::forward;
        thread = Background.newThread("berth-hints", () -> Retry.untilDone(work));
        thread.start();
    }

    /** Watches these real paths and no others. Registering again follows a path to the directory that it names now. */
    void watch(Set<Path> directories) {
        if (FileAccess.current().watchesFreely()) {
            requested.set(directories);
            thread.interrupt();
        }
    }

    private void forward() {
        while (!closed) {
            Optional.ofNullable(requested.getAndSet(null)).ifPresent(this::register);
            try {
                WatchKey key = service.take();
                List<WatchEvent<?>> events = key.pollEvents();
                if (!key.reset() && keys.contains(key)) {
                    rescan.run();
                }
                events.forEach(event -> forward((Path) key.watchable(), event));
            } catch (InterruptedException newRequest) {
                // The next round takes it.
            }
        }
        try {
            service.close();
        } catch (IOException e) {
            // Nothing more can be done for its descriptors.
        }
    }

    private void forward(Path directory, WatchEvent<?> event) {
        // An event without a name stands for events that were lost.
        if (!(event.context() instanceof Path name)
                || (!tellUsers.test(directory.resolve(name)) && mayMatter(directory.resolve(name), event.kind()))) {
            rescan.run();
        }
    }

    /** Judges a file that no backend rests on. Installers and editors keep their drafts in hidden files. */
    private static boolean mayMatter(Path file, WatchEvent.Kind<?> change) {
        String name = String.valueOf(file.getFileName());
        boolean byName = !name.startsWith(".")
                && (!change.equals(ENTRY_MODIFY)
                        || PrefixScan.isDeclarationFile(name)
                        || LibraryName.parse(name).isPresent());
        return byName || (!Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS) && Files.exists(file));
    }

    private void register(Set<Path> directories) {
        Set<WatchKey> wanted = new HashSet<>();
        for (Path directory : directories) {
            try {
                wanted.add(directory.register(service, ENTRY_CREATE, ENTRY_DELETE, ENTRY_MODIFY));
            } catch (IOException e) {
                // Polling covers it.
            }
        }
        keys.stream().filter(key -> !wanted.contains(key)).forEach(WatchKey::cancel);
        keys = wanted;
    }

    void close() throws InterruptedException {
        closed = true;
        thread.interrupt();
        thread.join(STOP_MILLIS);
    }
}
