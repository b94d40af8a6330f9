package io.berth.impl.reconcile;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class PollIntervalTest {
    private final PollInterval poll = new PollInterval();

    @Test
    void stretchesOnlyWhileEveryRecentPassIsSlow() {
        assertThat(after(7, 50)).hasMillis(500);
        assertThat(after(1, 50)).hasSeconds(6);
        assertThat(after(8, 1000)).hasSeconds(10);
        assertThat(after(1, 1)).hasMillis(500);
    }

    private Duration after(int passes, int millis) {
        for (int i = 0; i < passes; i++) {
            poll.passTook(Duration.ofMillis(millis).toNanos());
        }
        return poll.get();
    }
}
