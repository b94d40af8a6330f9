package io.berth.commands.verify;

import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;

/** Threads for calls that may never return, and so must not keep the process alive. */
final class Workers {
    private static final long RETRY_MILLIS = 100;
    private static final int MAX_STARTS = 100;

    private Workers() {}

    /**
     * Starts the work. Whatever it throws, even an {@link Error}, is kept for {@link #join}.
     *
     * @throws OutOfMemoryError if the JVM has had no memory or no thread for it for ten seconds
     */
    static <T> Future<T> start(Callable<T> work) throws InterruptedException {
        for (int starts = 1; ; starts++) {
            try {
                FutureTask<T> task = new FutureTask<>(work);
                Thread thread = new Thread(task, "berth-verify");
                thread.setDaemon(true);
                thread.start();
                return task;
            } catch (OutOfMemoryError e) {
                if (starts == MAX_STARTS) {
                    throw e;
                }
                Thread.sleep(RETRY_MILLIS);
            }
        }
    }

    /** Returns the result, or throws what the work threw. */
    static <T> T join(Future<T> work) throws InterruptedException {
        try {
            return work.get();
        } catch (ExecutionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException known ? known : new IllegalStateException(e.getCause());
        }
    }
}
