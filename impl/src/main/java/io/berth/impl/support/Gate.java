package io.berth.impl.support;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Counts who is inside something that will be taken away.
 *
 * <p>Open, it lets anyone in. Closed, it lets nobody in. It is drained once it is closed and empty, and stays so.
 */
public final class Gate {
    private static final long CLOSED = Long.MIN_VALUE;

    /** The number inside, and the sign bit once closed. */
    private final AtomicLong state = new AtomicLong();

    private final CompletableFuture<Boolean> drained = new CompletableFuture<>();

    public boolean tryEnter() {
        for (long seen = state.get(); seen >= 0; seen = state.get()) {
            if (state.compareAndSet(seen, seen + 1)) {
                return true;
            }
        }
        return false;
    }

    /** Enters once more, even if it has closed. The caller must be inside already. */
    public void retain() {
        state.incrementAndGet();
    }

    public void exit() {
        if (state.decrementAndGet() == CLOSED) {
            drained.complete(true);
        }
    }

    /** Closes the gate, and tells whether it was open until now. */
    public boolean close() {
        long before = state.getAndUpdate(seen -> seen | CLOSED);
        if (before == 0) {
            drained.complete(true);
        }
        return before >= 0;
    }

    public boolean isOpen() {
        return state.get() >= 0;
    }

    /** Runs an action on the thread that drains the gate, which may be a caller's: it must be short and not throw. */
    @SuppressWarnings("FutureReturnValueIgnored") // Nothing waits for the action.
    public void whenDrained(Runnable action) {
        drained.thenRun(action);
    }

    /** Tells whether the gate drained within the limit. An interrupt ends the wait and is kept. */
    public boolean awaitDrained(Duration limit) {
        CountDownLatch done = new CountDownLatch(1);
        whenDrained(done::countDown);
        try {
            return done.await(limit.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return drained.isDone();
        }
    }
}
