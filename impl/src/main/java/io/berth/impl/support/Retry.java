package io.berth.impl.support;

import java.util.concurrent.locks.LockSupport;

/** Carries work that must not be left half done past a full heap. */
public final class Retry {
    private static final long PAUSE_NANOS = 50_000_000;

    static {
        // Linking a class allocates, so it must not be left to the first shortage.
        LockSupport.parkNanos(0);
        isShortage(new OutOfMemoryError());
    }

    private Retry() {}

    /** Repeats a step for as long as it runs out of memory, so running a part of it twice must do no harm. */
    public static void untilDone(Runnable step) {
        while (true) {
            try {
                step.run();
                return;
            } catch (Error e) {
                if (!isShortage(e)) {
                    throw e;
                }
                pause();
            }
        }
    }

    /** Tells whether the JVM had no memory or no thread to give. The JDK wraps that error when it links a lambda. */
    public static boolean isShortage(Throwable thrown) {
        return thrown instanceof OutOfMemoryError || thrown.getCause() instanceof OutOfMemoryError;
    }

    /** Gives a shortage time to pass. This allocates nothing. */
    public static void pause() {
        LockSupport.parkNanos(PAUSE_NANOS);
    }
}
