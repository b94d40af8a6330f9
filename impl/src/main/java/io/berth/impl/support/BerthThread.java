package io.berth.impl.support;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * A daemon thread that inherits no consumer's context, and whose start does not fail. If the system has no thread to give,
 * it starts as soon as there is one, so whoever has handed it work can rely on that being done.
 */
public class BerthThread extends Thread {
    /** Any of these threads may call a library, which counts on the stack that a C program has. */
    static final long STACK_BYTES = 8 << 20;

    private static final Queue<BerthThread> POSTPONED = new ConcurrentLinkedQueue<>();

    /** Made early, since there may be no memory for it when it is needed. */
    private final Runnable postpone = this::postpone;

    protected BerthThread(String name, long stackBytes, Runnable task) {
        super(null, task, name, stackBytes, false);
        setDaemon(true);
        setContextClassLoader(ClassLoader.getSystemClassLoader());
    }

    @Override
    public final synchronized void start() {
        try {
            super.start();
        } catch (OutOfMemoryError noThread) {
            Retry.untilDone(postpone);
        }
    }

    private void postpone() {
        POSTPONED.add(this);
    }

    /** Starts it or throws, for a thread that no other would start later. */
    final void startNow() {
        super.start();
    }

    /** Starts as many of the postponed threads as the system allows, in order. Every {@link Loop} calls this as it waits. */
    static void startPostponed() {
        synchronized (POSTPONED) {
            try {
                for (BerthThread next = POSTPONED.peek(); next != null; next = POSTPONED.peek()) {
                    next.startNow();
                    POSTPONED.poll();
                }
            } catch (OutOfMemoryError stillNone) {
                // The next call tries again.
            }
        }
    }
}
