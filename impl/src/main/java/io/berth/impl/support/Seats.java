package io.berth.impl.support;

import java.util.concurrent.ThreadLocalRandom;

/**
 * Which lane of a {@link Gate} each thread takes. A thread moves when it collides, so busy threads end up apart.
 *
 * <p>A {@code ThreadLocal} would allocate for each virtual thread. Any seat is correct, so races here do no harm.
 */
final class Seats {
    /** A power of two, and at least twice the processors. */
    static final int COUNT = Integer.highestOneBit(4 * Runtime.getRuntime().availableProcessors() - 1);

    private static final int ENTRIES = 1024;

    /** By the low bits of a thread's id. */
    private static final int[] MOVES = new int[ENTRIES];

    private Seats() {}

    /** Returns the current thread's seat, below {@link #COUNT}. */
    static int current() {
        long id = Thread.currentThread().getId();
        // Threads that share an entry must still come apart when it changes, so it multiplies.
        return (int) (id + ((id * MOVES[(int) id & (ENTRIES - 1)]) >>> 20)) & (COUNT - 1);
    }

    static void move() {
        MOVES[(int) Thread.currentThread().getId() & (ENTRIES - 1)] =
                ThreadLocalRandom.current().nextInt();
    }
}
