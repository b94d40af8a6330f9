package io.berth.impl.probe;

import io.berth.impl.support.Deadline;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * The right to start a child JVM. Starting many at once would time them all out. A turn lapses by itself, so a slow child
 * delays no other.
 */
public final class ChildTurn implements AutoCloseable {
    static final Duration LENGTH = Duration.ofMillis(500);

    private static final int AT_ONCE = Math.max(2, Runtime.getRuntime().availableProcessors());

    /** Oldest first. Guarded by itself. */
    private static final Deque<ChildTurn> RUNNING = new ArrayDeque<>();

    private final Deadline lapses = Deadline.in(LENGTH);

    private ChildTurn() {}

    /** Waits for a turn, and is cancelled when that is no longer wanted. */
    public static ChildTurn await(BooleanSupplier wanted) throws InterruptedException {
        for (Deadline nextLook = Deadline.in(LENGTH); ; ) {
            synchronized (RUNNING) {
                RUNNING.removeIf(turn -> turn.lapses.hasPassed());
                if (RUNNING.size() < AT_ONCE) {
                    RUNNING.addLast(new ChildTurn());
                    return RUNNING.getLast();
                }
                TimeUnit.NANOSECONDS.timedWait(
                        RUNNING, RUNNING.getFirst().lapses.remaining().toNanos());
            }
            if (nextLook.hasPassed()) {
                if (!wanted.getAsBoolean()) {
                    throw new CancellationException();
                }
                nextLook = Deadline.in(LENGTH);
            }
        }
    }

    @Override
    public void close() {
        synchronized (RUNNING) {
            RUNNING.remove(this);
            RUNNING.notify();
        }
    }
}
