package io.berth.commands.verify;

import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;

/** Threads for calls that may never return, and so must not keep the process alive. */
final class Workers {
    private Workers() {}

    static <T> Future<T> start(Callable<T> work) {
        FutureTask<T> task = new FutureTask<>(work);
        Thread thread = new Thread(task, "berth-verify");
        thread.setDaemon(true);
        thread.start();
        return task;
    }

    /** Returns the result, or throws what the work threw. */
    static <T> T join(Future<T> work) throws InterruptedException {
        try {
            return work.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException known ? known : new IllegalStateException(e.getCause());
        }
    }
}
