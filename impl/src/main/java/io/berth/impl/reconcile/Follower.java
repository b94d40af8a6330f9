package io.berth.impl.reconcile;

import io.berth.impl.declare.BackendKey;
import io.berth.impl.kind.Alias;
import io.berth.impl.kind.Pipeline;
import io.berth.impl.kind.Served;
import io.berth.impl.support.Deadline;
import io.berth.impl.support.Refusal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;

/** Moves a backend onto another's generation, and remembers which of those its consumers have refused. */
final class Follower {
    private static final Duration AFTER_A_SHORTAGE = Duration.ofSeconds(10);

    private record Refused(Served target, Refusal refusal) {}

    private final Succession succession;
    private final Jobs jobs;
    private final Map<BackendKey, Refused> refusals = new ConcurrentHashMap<>();

    Follower(Succession succession, Jobs jobs) {
        this.succession = succession;
        this.jobs = jobs;
    }

    /** Returns the generation that the backend stands for now. */
    Optional<Served> current() {
        return succession.active().flatMap(Served::target);
    }

    /** Tells whether the backend is where it should be, given that it is to follow the backend of this generation. */
    boolean staysWith(Served target) {
        return current()
                .filter(now -> now.key().equals(target.key()))
                .filter(now -> now.equals(target)
                        || target.crash() != null
                        || (refusalOf(target).isPresent() && now.works()))
                .isPresent();
    }

    /** Starts the move as a job, unless that generation cannot serve this backend. */
    Optional<Deadline> startMoveTo(Served target, Pipeline pipeline) {
        return target.crash() == null && refusalOf(target).isEmpty()
                ? jobs.change(() -> moveTo(target, pipeline))
                : Optional.empty();
    }

    private void moveTo(Served target, Pipeline pipeline) throws InterruptedException {
        try {
            succession.serve(
                    new Alias(target),
                    target.build(),
                    pipeline,
                    () -> !target.generation().isSuperseded());
            refusals.remove(target.key());
        } catch (Refusal refusal) {
            // A target that has been superseded meanwhile is no reason to pass over its backend.
            Refusal paced = refusal.isShortage() ? refusal.retryAfter(AFTER_A_SHORTAGE) : refusal;
            refusals.put(target.key(), new Refused(target, paced.until(target.generation()::isSuperseded)));
        } catch (CancellationException superseded) {
            // The next pass finds its successor.
        }
    }

    Optional<Refusal> refusalOf(Served target) {
        return Optional.ofNullable(refusals.get(target.key()))
                .filter(refused ->
                        refused.target().equals(target) && !refused.refusal().isLifted())
                .map(Refused::refusal);
    }

    /** Forgets the refusals of all backends but those of some names. */
    void keepRefusalsOf(List<String> names) {
        refusals.keySet().removeIf(key -> !names.contains(key.name()));
    }
}
