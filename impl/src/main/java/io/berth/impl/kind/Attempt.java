package io.berth.impl.kind;

import io.berth.impl.declare.Settings;
import io.berth.impl.find.Candidate;
import io.berth.impl.find.Observation;
import io.berth.impl.inspect.Tree;
import io.berth.impl.support.Deadline;
import io.berth.impl.support.Failure;
import io.berth.impl.support.Failure.Step;
import io.berth.impl.support.Refusal;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** What is known of one candidate, for as long as its files and its context stay as they were seen. */
public record Attempt(Candidate candidate, Observation seen, Tree tree, Context context, Outcome outcome) {
    /**
     * What the outcome rests on beside files: adapters, devices, and a plug-in's parent.
     *
     * @param awaited the backends that it waits for or runs on
     */
    public record Context(List<String> awaited, BooleanSupplier changed) {
        static final Context NONE = new Context(List.of(), () -> false);
    }

    public sealed interface Outcome {}

    /**
     * It is tried when its files have been still for a time.
     *
     * @param restless whether they changed again during that time
     */
    public record Waiting(Duration stillness, boolean restless) implements Outcome {}

    public record Accepted(String identity) implements Outcome {}

    public record Refused(Refusal refusal) implements Outcome {}

    public static Attempt first(Candidate candidate, Duration settle) {
        return new Attempt(
                candidate, Observation.of(candidate.path()), Tree.EMPTY, Context.NONE, new Waiting(settle, false));
    }

    /** Returns this attempt if it still stands, and otherwise one that waits. This looks at its files. */
    public Attempt rechecked(Candidate latest, Duration settle) {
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

    public Attempt with(Outcome other) {
        return new Attempt(candidate, seen, tree, context, other);
    }

    /** What failed its survey is tried again after an interval, unless that is zero: not every change leaves a sign. */
    public Attempt refused(Refusal refusal, Settings settings) {
        Duration devicesPoll = settings.get(Settings.DEVICES_POLL);
        Failure failure = refusal.failure();
        boolean polled = failure.step() == Step.SURVEY && !devicesPoll.isZero();
        return with(new Refused(polled ? refusal.retryAfter(devicesPoll) : refusal));
    }

    public Deadline due(Waiting waiting) {
        return seen.stillFor(waiting.stillness());
    }

    public @Nullable Failure failure() {
        return outcome instanceof Refused refused ? refused.refusal().failure() : null;
    }

    public boolean isHeld() {
        Failure failure = failure();
        return failure != null && failure.kind() == Failure.Kind.HELD;
    }
}
