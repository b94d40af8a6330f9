package io.berth.impl.find;

import static java.nio.file.StandardWatchEventKinds.ENTRY_CREATE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_DELETE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_MODIFY;

import io.berth.impl.os.FileAccess;
import io.berth.impl.support.Background;
import java.io.IOException;
import java.nio.file.ClosedWatchServiceException;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.util.HashSet;
import java.util.Set;

/** Tells that something in a directory may have changed, sooner than the next poll would. */
public final class ChangeHints implements AutoCloseable {
    private static final long STOP_MILLIS = 5000;

    private final WatchService service;
    private final Thread thread;
    private Set<WatchKey> keys = Set.of();

    public ChangeHints(Runnable hint) throws IOException {
        service = FileSystems.getDefault().newWatchService();
        thread = Background.newThread("berth-hints", () -> forward(hint));
        thread.start();
    }

    /** Watches these directories and no others. Registering again follows a path to the directory that it names now. */
    public void watch(Set<Path> directories) {
        if (!FileAccess.current().watchesFreely()) {
            return;
        }
        Set<WatchKey> wanted = new HashSet<>();
        for (Path directory : directories) {
            try {
                wanted.add(directory.register(service, ENTRY_CREATE, ENTRY_DELETE, ENTRY_MODIFY));
            } catch (IOException | ClosedWatchServiceException e) {
                // Polling covers it.
            }
        }
        keys.stream().filter(key -> !wanted.contains(key)).forEach(WatchKey::cancel);
        keys = wanted;
    }

    private void forward(Runnable hint) {
        try {
            while (true) {
                WatchKey key = service.take();
                key.pollEvents();
                key.reset();
                hint.run();
            }
        } catch (ClosedWatchServiceException | InterruptedException e) {
            // Closed.
        }
    }

    @Override
    public void close() throws IOException, InterruptedException {
        service.close();
        thread.join(STOP_MILLIS);
    }
}
