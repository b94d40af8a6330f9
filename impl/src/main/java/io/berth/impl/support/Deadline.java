package io.berth.impl.support;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** A moment on the monotonic clock. */
public record Deadline(long nanos) {
    public static Deadline in(Duration limit) {
        // Half the range keeps differences from overflowing, however long the limit.
        long nanos = Math.max(0, Math.min(TimeUnit.NANOSECONDS.convert(limit), Long.MAX_VALUE / 2));
        return new Deadline(System.nanoTime() + nanos);
    }

    public static Deadline never() {
        return new Deadline(System.nanoTime() + Long.MAX_VALUE / 2);
    }

    /** Stands for a wait that some event will end. */
    public static Deadline untilWoken() {
        return in(Duration.ofDays(1));
    }

    public Duration remaining() {
        return Duration.ofNanos(Math.max(0, nanos - System.nanoTime()));
    }

    public boolean hasPassed() {
        return nanos - System.nanoTime() <= 0;
    }

    public Deadline orSooner(Deadline other) {
        return nanos - other.nanos <= 0 ? this : other;
    }
}
