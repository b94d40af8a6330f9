package io.berth.impl.find;

import static java.nio.file.StandardWatchEventKinds.ENTRY_CREATE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_DELETE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_MODIFY;

import io.berth.impl.os.FileAccess;
import io.berth.impl.support.Background;
import io.berth.impl.support.Retry;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Tells that something in a directory may have changed, sooner than the next poll would.
 *
 * <p>Only its own thread speaks to the JDK's service. That has a thread too, which a full heap ends for good, and every
 * later request to it then waits for ever. Polling covers that.
 */
final class ChangeHints {
    private static final long STOP_MILLIS = 5000;

    private final WatchService service;
    private final Runnable hint;
    private final Thread thread;
    private final AtomicReference<@Nullable Set<Path>> requested = new AtomicReference<>();
    private Set<WatchKey> keys = Set.of();
    private volatile boolean closed;

    ChangeHints(Runnable hint) throws IOException {
        this.hint = hint;
        service = FileSystems.getDefault().newWatchService();
        Runnable work = this::forward;
        thread = Background.newThread("berth-hints", () -> Retry.untilDone(work));
        thread.start();
    }

    /** Watches these directories and no others. Registering again follows a path to the directory that it names now. */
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
                key.pollEvents();
                key.reset();
                hint.run();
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
