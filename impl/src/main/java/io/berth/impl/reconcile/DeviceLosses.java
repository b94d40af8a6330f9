package io.berth.impl.reconcile;

import io.berth.impl.kind.Served;
import io.berth.impl.support.Deadline;
import io.berth.impl.support.Failure.Step;
import io.berth.impl.support.Refusal;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How often one backend has lost its device lately. A device that passes its survey and then fails would otherwise cost a call
 * every few seconds, for ever. One thread at a time uses this.
 */
final class DeviceLosses {
    private static final List<Duration> PAUSES = List.of(Duration.ofSeconds(5), Duration.ofMinutes(1));
    private static final Duration MEMORY = Duration.ofHours(1);

    private @Nullable Served latest;
    private @Nullable Refusal verdict;
    private int count;
    private Deadline forgotten = Deadline.in(Duration.ZERO);

    /** Returns a generation's loss, with when it is worth another try. */
    Refusal of(Served lost, Refusal loss) {
        if (lost.equals(latest) && verdict != null) {
            return verdict;
        }
        boolean again =
                latest != null && !forgotten.hasPassed() && latest.identity().equals(lost.identity());
        count = again ? count + 1 : 1;
        forgotten = Deadline.in(MEMORY);
        latest = lost;
        verdict = count <= PAUSES.size()
                ? loss.retryAfter(PAUSES.get(count - 1))
                : Step.LOAD.absent(
                        loss.getMessage() + ", " + count + " times in a row",
                        "run berth:reload when it is mended; if its driver needs a new process, declare it with isolation = process");
        return verdict;
    }
}
