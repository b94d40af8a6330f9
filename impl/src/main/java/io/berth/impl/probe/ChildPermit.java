package io.berth.impl.probe;

import io.berth.impl.support.Cancellation;
import io.berth.impl.support.Deadline;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * The right to start a child JVM. Starting many at once would time them all out. A permit lapses soon after its JVM is up, so
 * a slow library delays no other, and a slow machine is given no more than it can start.
 */
public final class ChildPermit implements AutoCloseable {
    static final Duration LENGTH = Duration.ofMillis(500);

    private static final Duration START_LIMIT = Duration.ofSeconds(10);
    private static final int AT_ONCE = Math.max(2, Runtime.getRuntime().availableProcessors());

    /** Oldest first. Guarded by itself. */
    private static final Deque<ChildPermit> RUNNING = new ArrayDeque<>();

    private volatile Deadline lapses = Deadline.in(START_LIMIT);

    private ChildPermit() {}

    /** Waits for a permit, and is cancelled when that is no longer wanted. */
    public static ChildPermit await(BooleanSupplier wanted) throws InterruptedException {
        for (Deadline nextLook = Deadline.in(LENGTH); ; ) {
            synchronized (RUNNING) {
                RUNNING.removeIf(permit -> permit.lapses.hasPassed());
                if (RUNNING.size() < AT_ONCE) {
                    RUNNING.addLast(new ChildPermit());
                    return RUNNING.getLast();
                }
                TimeUnit.NANOSECONDS.timedWait(RUNNING, LENGTH.toNanos());
            }
            if (nextLook.hasPassed()) {
                Cancellation.unless(wanted);
                nextLook = Deadline.in(LENGTH);
            }
        }
    }

    /** Notes that the child runs its library now. */
    public void childIsUp() {
        lapses = lapses.orSooner(Deadline.in(LENGTH));
    }

    @Override
    public void close() {
        synchronized (RUNNING) {
            RUNNING.remove(this);
            RUNNING.notify();
        }
    }
}
