package io.berth.impl.support;

import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The runtime's threads. There is one for each task, so a backend that hangs delays nothing else. */
public final class Background implements Executor {
    /** Short, because a thread keeps alive the class loaders of the code that happened to start it. */
    private static final long IDLE_SECONDS = 1;

    private final ThreadPoolExecutor pool;
    private final Log log;
    private final Pacer paced = new Pacer(this);

    public Background(Log log) {
        this.log = log;
        // A call that outlives the runtime still has a generation to retire.
        pool = new ThreadPoolExecutor(
                0,
                Integer.MAX_VALUE,
                IDLE_SECONDS,
                TimeUnit.SECONDS,
                new SynchronousQueue<>(),
                task -> newThread("berth-worker", task),
                (task, stopped) -> newThread("berth-straggler", task).start());
    }

    public static Thread newThread(String name, Runnable task) {
        return new BerthThread(name, BerthThread.STACK_BYTES, task);
    }

    /** Never fails: the task runs once there is memory and a thread for it. What it throws is logged. */
    @Override
    public void execute(Runnable task) {
        while (true) {
            try {
                submit(() -> runLogged(task));
                return;
            } catch (OutOfMemoryError fullHeap) {
                Retry.pause();
            }
        }
    }

    private void submit(Runnable task) {
        try {
            pool.execute(task);
        } catch (OutOfMemoryError noThread) {
            // From Java 21 on, a pool starts its threads without calling their start method.
            newThread("berth-worker", task).start();
        }
    }

    private void runLogged(Runnable task) {
        try {
            task.run();
        } catch (RuntimeException | Error e) {
            log.failed("a background task", e);
        }
    }

    /** Returns the way for work that every backend may have at the same moment. */
    public Pacer paced() {
        return paced;
    }

    /** Lets running tasks finish, and tells whether they did within the limit. */
    public boolean stop(Duration limit) throws InterruptedException {
        pool.shutdown();
        return pool.awaitTermination(limit.toNanos(), TimeUnit.NANOSECONDS);
    }
}
