package io.berth.impl.reconcile;

import io.berth.impl.find.Candidate;
import io.berth.impl.inspect.Tree;
import io.berth.impl.support.Deadline;
import io.berth.impl.support.Failure;
import io.berth.impl.support.Refusal;
import io.berth.impl.watch.Observation;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What is known of one candidate, for as long as its files stay as they were seen. */
record Attempt(Candidate candidate, Observation seen, Tree tree, Outcome outcome) {
    sealed interface Outcome {}

    /**
     * It is tried when its files have been still for a time.
     *
     * @param restless whether they changed again during that time
     */
    record Waiting(Duration stillness, boolean restless) implements Outcome {}

    record Accepted(String identity) implements Outcome {}

    record Refused(Refusal refusal) implements Outcome {}

    static Attempt first(Candidate candidate, Duration settle) {
        return new Attempt(candidate, Observation.of(candidate.path()), Tree.EMPTY, new Waiting(settle, false));
    }

    /** Returns this attempt if it still stands, and otherwise one that waits. */
    Attempt rechecked(Candidate latest, Duration settle) {
        Observation now = seen.again();
        boolean changed = !now.equals(seen);
        if (changed
                || !latest.equals(candidate)
                || (outcome instanceof Refused refused && refused.refusal().isLifted())) {
            return new Attempt(latest, now, tree, new Waiting(settle, changed && outcome instanceof Waiting));
        }
        return this;
    }

    Attempt with(Outcome other) {
        return new Attempt(candidate, seen, tree, other);
    }

    Deadline due(Waiting waiting) {
        return seen.stillFor(waiting.stillness());
    }

    @Nullable
    Failure failure() {
        return outcome instanceof Refused refused ? refused.refusal().failure() : null;
    }

    boolean isHeld() {
        Failure failure = failure();
        return failure != null && failure.kind() == Failure.Kind.HELD;
    }
}
