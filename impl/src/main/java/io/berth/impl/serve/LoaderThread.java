package io.berth.impl.serve;

import io.berth.impl.os.Libc;
import io.berth.impl.support.BerthThread;
import io.berth.impl.support.Gate;
import java.time.Duration;

/**
 * Where constructors and destructors run. What they do to their thread ends with it: a library built with -ffast-math would
 * otherwise change the arithmetic of Java code there.
 */
public final class LoaderThread extends BerthThread {
    static final Duration LIMIT = Duration.ofMinutes(2);

    LoaderThread(Runnable work, Gate done) {
        super("berth-loader", Libc.LOADER_STACK_BYTES, () -> {
            try {
                work.run();
            } finally {
                done.close();
            }
        });
    }

    /** Runs work on a new one, and tells whether it ended within the limit. */
    public static boolean await(Runnable work) {
        Gate done = new Gate();
        new LoaderThread(work, done).start();
        return done.awaitDrained(LIMIT);
    }

    public static boolean isCurrent() {
        return Thread.currentThread() instanceof LoaderThread;
    }
}
