package io.berth.itest.rig;

import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** Waits that start no thread, and so do not disturb a count of them. */
public final class Waiting {
    /** Generous for a loaded machine, and less than the minute for which the JDK keeps idle threads. */
    public static final Duration LIMIT = Duration.ofSeconds(45);

    private Waiting() {}

    public static ConditionFactory await(String what) {
        return Awaitility.await(what)
                .pollInSameThread()
                .dontCatchUncaughtExceptions()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(5))
                .atMost(LIMIT);
    }
}
