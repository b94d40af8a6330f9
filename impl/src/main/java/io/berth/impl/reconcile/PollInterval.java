package io.berth.impl.reconcile;

import java.time.Duration;
import java.util.Arrays;

/**
 * How long to go without a pass when nothing asks for one. It stretches with the cost of a pass, so that idling takes under
 * 1% of a processor. The quickest recent pass counts, so that a busy moment does not. One thread uses this.
 */
final class PollInterval {
    static final Duration SHORTEST = Duration.ofMillis(500);

    private static final Duration LONGEST = Duration.ofSeconds(10);
    private static final int REST_PER_PASS = 120;

    private final long[] recentNanos = new long[8];
    private int oldest;

    void passTook(long nanos) {
        recentNanos[oldest] = nanos;
        oldest = (oldest + 1) % recentNanos.length;
    }

    Duration get() {
        long wanted = Arrays.stream(recentNanos).min().orElseThrow() * REST_PER_PASS;
        return Duration.ofNanos(Math.min(LONGEST.toNanos(), Math.max(SHORTEST.toNanos(), wanted)));
    }
}
