package io.berth.karaf.itest.acme;

import io.berth.api.BackendProvider;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.locks.LockSupport;
import org.osgi.framework.Bundle;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.Version;

/** Calls the backend without pause, and writes what it meets to a journal. Blueprint makes one as it is. */
public class Caller {
    interface Solver {
        int answer();
    }

    interface Since101 {
        int since101();
    }

    interface Since110 {
        int since110();
    }

    private final String label;
    private final Solver solver;
    private final Thread thread = new Thread(this::call);
    private volatile boolean stopped;

    /** Binds at once whatever its own release has brought. */
    public Caller(BackendProvider provider) {
        Bundle bundle = FrameworkUtil.getBundle(getClass());
        label = bundle.getSymbolicName() + " " + bundle.getVersion();
        solver = provider.bind(Solver.class);
        if (bundle.getVersion().compareTo(new Version(1, 0, 1)) >= 0) {
            provider.bind(Since101.class).since101();
        }
        if (bundle.getVersion().compareTo(new Version(1, 1, 0)) >= 0) {
            provider.bind(Since110.class).since110();
        }
        note("starts with " + solver.answer());
        thread.start();
    }

    private void call() {
        for (String last = ""; !stopped; LockSupport.parkNanos(200_000)) {
            String now;
            try {
                now = "gets " + solver.answer();
            } catch (RuntimeException e) {
                now = "fails with " + e;
            }
            if (!now.equals(last)) {
                note(now);
            }
            last = now;
        }
    }

    public void stop() throws InterruptedException {
        stopped = true;
        thread.join();
    }

    private void note(String text) {
        try {
            Files.writeString(
                    Path.of(System.getProperty("karaf.home"), "journal"),
                    label + " " + text + "\n",
                    StandardOpenOption.CREATE,
                    StandardOpenOption.APPEND);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
