package io.berth.impl.serve;

import io.berth.impl.support.Failure.Step;
import io.berth.impl.support.Gate;
import io.berth.impl.support.Refusal;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Work that runs at most once, on a loader's thread. The first caller starts it, and all wait for its outcome. */
public final class Startup {
    private static final Duration LIMIT = Duration.ofMinutes(2);

    /** What a C program's main thread has, and what constructors had in the probe. */
    private static final long STACK_BYTES = 8 << 20;

    /** Loads something. */
    public interface Work {
        void run() throws Refusal;
    }

    private final Work work;
    private final Runnable whenFailed;
    private final Gate unclaimed = new Gate();
    private final Gate running = new Gate();
    private volatile boolean succeeded;
    private volatile @Nullable Refusal failure;

    public Startup(Work work, Runnable whenFailed) {
        this.work = work;
        this.whenFailed = whenFailed;
    }

    public void run() throws Refusal {
        if (succeeded) {
            return;
        }
        if (unclaimed.close()) {
            new LoaderThread(this::attempt, running).start();
        }
        running.awaitDrained(LIMIT);
        Refusal failed = failure;
        if (!succeeded) {
            throw failed != null ? failed : Step.LOAD.unloadable("has not finished loading", "try again later");
        }
    }

    private void attempt() {
        try {
            work.run();
            succeeded = true;
        } catch (Refusal refusal) {
            failure = refusal;
        } catch (RuntimeException | LinkageError e) {
            failure = Step.LOAD.unloadable("could not be loaded: " + e, "report this, with the log");
        }
        if (!succeeded) {
            whenFailed.run();
        }
    }

    public boolean hasSucceeded() {
        return succeeded;
    }

    public @Nullable Refusal failure() {
        return failure;
    }

    /** Keeps the work from starting, or waits for it if it has. */
    public void finish() {
        if (!unclaimed.close()) {
            running.awaitDrained(LIMIT);
        }
    }

    /** Runs the counterpart of such work, and tells whether it ended within the limit. */
    public static boolean unload(Runnable work) {
        Gate done = new Gate();
        new LoaderThread(work, done).start();
        return done.awaitDrained(LIMIT);
    }

    public static boolean isLoaderThread() {
        return Thread.currentThread() instanceof LoaderThread;
    }

    /**
     * What constructors and destructors do to their thread ends with it: a library built with -ffast-math would otherwise
     * change the arithmetic of Java code there.
     */
    private static final class LoaderThread extends Thread {
        LoaderThread(Runnable work, Gate done) {
            super(
                    null,
                    () -> {
                        try {
                            work.run();
                        } finally {
                            done.close();
                        }
                    },
                    "berth-loader",
                    STACK_BYTES,
                    false);
            setDaemon(true);
        }
    }
}
