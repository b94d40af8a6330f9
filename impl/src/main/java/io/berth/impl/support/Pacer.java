package io.berth.impl.support;

import java.time.Duration;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Executor;

/**
 * Starts tasks a few at a time while they end quickly. A thousand at once would starve the JIT and each other.
 *
 * <p>A task that takes long, because it waits or hangs, makes room for two more. So any number of those delay another task
 * by no more than a few times {@code QUICK}.
 */
public final class Pacer implements Executor {
    private static final Duration QUICK = Duration.ofMillis(100);
    private static final int WIDTH = Runtime.getRuntime().availableProcessors();

    private final Executor threads;
    private final Runnable admit = this::admit;

    // Guarded by this.
    private final Deque<Runnable> waiting = new ConcurrentLinkedDeque<>();
    private final Map<Object, Deadline> running = new HashMap<>();
    private boolean watched;

    public Pacer(Executor threads) {
        this.threads = threads;
    }

    @Override
    public synchronized void execute(Runnable task) {
        // In this order, a full heap either refuses the task or does not lose it.
        waiting.addLast(task);
        Retry.untilDone(admit);
    }

    public synchronized boolean hasBacklog() {
        return !waiting.isEmpty();
    }

    private synchronized void admit() {
        int room = WIDTH;
        for (Deadline quickUntil : running.values()) {
            room += quickUntil.hasPassed() ? 1 : -1;
        }
        for (; room > 0 && hasBacklog(); room--) {
            Runnable task = waiting.getFirst();
            Object key = new Object();
            Runnable counted = () -> run(task, key);
            running.put(key, Deadline.in(QUICK));
            threads.execute(counted);
            waiting.removeFirst();
        }
        if (hasBacklog() && !watched) {
            threads.execute(this::watch);
            watched = true;
        }
    }

    private void run(Runnable task, Object key) {
        try {
            task.run();
        } finally {
            synchronized (this) {
                running.remove(key);
                Retry.untilDone(admit);
            }
        }
    }

    private synchronized void watch() {
        try {
            while (hasBacklog()) {
                wait(QUICK.toMillis() / 2);
                Retry.untilDone(admit);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            watched = false;
        }
    }
}
