package io.berth.impl.reconcile;

import io.berth.impl.find.Candidate;
import io.berth.impl.find.Observation;
import io.berth.impl.inspect.Tree;
import io.berth.impl.support.Deadline;
import io.berth.impl.support.Failure;
import io.berth.impl.support.Failure.Step;
import io.berth.impl.support.Refusal;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** What is known of one candidate, for as long as its files and its context stay as they were seen. */
record Attempt(Candidate candidate, Observation seen, Tree tree, Context context, Outcome outcome) {
    /**
     * What the outcome rests on beside files: adapters, devices, and a plug-in's host.
     *
     * @param host the name of that
     */
    record Context(@Nullable String host, BooleanSupplier changed) {
        static final Context NONE = new Context(null, () -> false);
    }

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
        return new Attempt(
                candidate, Observation.of(candidate.path()), Tree.EMPTY, Context.NONE, new Waiting(settle, false));
    }

    /** Returns this attempt if it still stands, and otherwise one that waits. */
    Attempt rechecked(Candidate latest, Duration settle) {
        Observation now = seen.again();
        boolean changed = !now.equals(seen);
        if (changed
                || !latest.equals(candidate)
                || (outcome instanceof Refused refused && refused.refusal().isLifted())
                || (!(outcome instanceof Waiting) && context.changed().getAsBoolean())) {
            return new Attempt(latest, now, tree, context, new Waiting(settle, changed && outcome instanceof Waiting));
        }
        return this;
    }

    Attempt with(Outcome other) {
        return new Attempt(candidate, seen, tree, context, other);
    }

    /** What failed its survey is tried again after an interval, unless that is zero: not every change leaves a sign. */
    Attempt refused(Refusal refusal, Duration devicesPoll) {
        Failure failure = refusal.failure();
        boolean polled = failure.step() == Step.SURVEY && !devicesPoll.isZero();
        Deadline due = Deadline.in(devicesPoll);
        return with(new Refused(polled ? refusal.until(() -> refusal.isLifted() || due.hasPassed()) : refusal));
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
