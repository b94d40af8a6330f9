package io.berth.impl.find;

import java.time.Duration;
import java.util.Arrays;

/**
 * How long to go without a scan when nothing asks for one. It stretches with the cost of a scan, so that idling takes under
 * 1% of a processor. The quickest recent scan counts, so that a busy moment does not. One thread uses this.
 */
public final class PollInterval {
    static final Duration SHORTEST = Duration.ofMillis(500);

    private static final Duration LONGEST = Duration.ofSeconds(10);
    private static final int REST_PER_SCAN = 120;

    /** A scan after a long rest finds the processor's caches cold, and is several times slower than the quickest. */
    private static final Duration REST_PER_NAME = Duration.ofMillis(50);

    /** So many are polled at the shortest interval. */
    private static final int FEW_NAMES = 50;

    private final long[] recentNanos = new long[8];
    private int oldest;
    private int names;

    public void scanTook(long nanos, int overNames) {
        names = overNames;
        recentNanos[oldest] = nanos;
        oldest = (oldest + 1) % recentNanos.length;
    }

    /** Soon after a change it is shorter, so that a grace period that began then does not end late. */
    public Duration get(Duration sinceChange) {
        long wanted = Math.max(
                Arrays.stream(recentNanos).min().orElseThrow() * REST_PER_SCAN,
                SHORTEST.toNanos() + (names - FEW_NAMES) * REST_PER_NAME.toNanos());
        return Duration.ofNanos(
                Math.min(LONGEST.toNanos(), Math.max(SHORTEST.toNanos(), Math.min(wanted, sinceChange.toNanos()))));
    }
}
