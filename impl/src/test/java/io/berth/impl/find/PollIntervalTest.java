package io.berth.impl.find;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class PollIntervalTest {
    private static final Duration LONG_AGO = Duration.ofHours(1);

    private final PollInterval poll = new PollInterval();

    @Test
    void stretchesWithTheNamesUpToALimit() {
        poll.scanTook(1, 50);
        assertThat(poll.get(LONG_AGO)).isEqualTo(PollInterval.SHORTEST);
        poll.scanTook(1, 100);
        assertThat(poll.get(LONG_AGO)).hasSeconds(3);
        poll.scanTook(1, 100_000);
        assertThat(poll.get(LONG_AGO)).hasSeconds(10);
    }

    @Test
    void isShortSoonAfterAChange() {
        poll.scanTook(1, 1000);
        assertThat(poll.get(Duration.ZERO)).isEqualTo(PollInterval.SHORTEST);
        assertThat(poll.get(Duration.ofSeconds(2))).hasSeconds(2);
    }
}
