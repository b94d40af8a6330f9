package io.berth.impl.reconcile;

import io.berth.api.BackendException;
import io.berth.impl.cache.Cache;
import io.berth.impl.declare.Settings;
import io.berth.impl.find.Candidate;
import io.berth.impl.find.Plan;
import io.berth.impl.probe.Prober;
import io.berth.impl.stage.Staged;
import io.berth.impl.stage.Stager;
import io.berth.impl.support.Deadline;
import io.berth.impl.support.Failure;
import io.berth.impl.support.Failure.Step;
import io.berth.impl.support.Refusal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Decides what one name does next.
 *
 * <p>The reconciler's thread decides, which takes no more than {@code stat}. Whatever can be slow or run foreign code is a
 * job on a background thread. While a job runs nothing is decided, so one thread at a time changes the slot; any may read
 * it.
 */
final class Slot {
    /** A job wakes the reconciler when it ends. */
    private static final Duration UNTIL_WOKEN = Duration.ofDays(1);

    private interface Job {
        void run() throws InterruptedException;
    }

    private final String name;
    private final Surroundings surroundings;
    private final Succession succession;
    private final Prober prober;
    private final Map<Path, Attempt> attempts = new ConcurrentHashMap<>();
    private final AtomicBoolean reloadWanted = new AtomicBoolean();
    private final Queue<CompletableFuture<Boolean>> rollbacks = new ConcurrentLinkedQueue<>();
    private final AtomicLong failures = new AtomicLong();
    private volatile Plan plan = Plan.NOTHING;
    private volatile boolean busy;

    /** The candidate that the active generation stands for. */
    private volatile @Nullable Candidate serving;

    private @Nullable Settings settings;
    private boolean approved;
    private @Nullable String lastTold;

    Slot(String name, Surroundings surroundings) {
        this.name = name;
        this.surroundings = surroundings;
        succession = new Succession(name, surroundings);
        prober = new Prober(surroundings.host());
    }

    /**
     * Starts the next job if there is one. Returns when to look again, or nothing if the name has settled.
     *
     * @param unready when a declaration that the plan still lacks may be there
     */
    Optional<Deadline> advance(Plan latest, @Nullable Deadline unready, Settings now, Cache cache) {
        plan = latest;
        succession.review(now.leaseWarning());
        if (busy) {
            return Optional.of(Deadline.in(UNTIL_WOKEN));
        }
        if (unready != null) {
            return Optional.of(unready);
        }
        forgetWhatIsOutdated(now);
        CompletableFuture<Boolean> rollback = rollbacks.poll();
        if (rollback != null) {
            return start(() -> rollBack(cache, rollback));
        }
        Optional<Deadline> next = choose(now, cache);
        if (next.isEmpty()) {
            approved = false;
            tellReason();
        }
        return next;
    }

    /** Withdraws the name for good. Returns whether that is done, and all its generations have retired. */
    boolean stop() {
        plan = Plan.NOTHING;
        succession.review(UNTIL_WOKEN);
        if (!busy && succession.active() != null) {
            start(() -> succession.withdraw("Berth is stopping"));
        }
        return isVacant();
    }

    private void forgetWhatIsOutdated(Settings now) {
        if (reloadWanted.getAndSet(false)) {
            attempts.clear();
            prober.forgetFailures();
            approved = true;
        } else if (!now.equals(settings)) {
            attempts.values().removeIf(attempt -> attempt.failure() != null && !attempt.isHeld());
            prober.forgetFailures();
        }
        settings = now;
        attempts.keySet()
                .retainAll(plan.candidates().stream().map(Candidate::path).collect(Collectors.toSet()));
    }

    private Optional<Deadline> choose(Settings now, Cache cache) {
        Served active = succession.active();
        Refusal lazyFailure = active == null ? null : active.code().failure();
        Optional<Deadline> later = Optional.empty();
        for (Candidate candidate : plan.candidates()) {
            Attempt known = attempts.get(candidate.path());
            Attempt attempt =
                    known == null ? Attempt.first(candidate, now.settle()) : known.rechecked(candidate, now.settle());
            boolean isServing =
                    active != null && serving != null && serving.path().equals(candidate.path());
            if (attempt.outcome() instanceof Attempt.Accepted accepted) {
                boolean stands =
                        active != null && active.build().identity().equals(accepted.identity()) && active.hasItsFiles();
                if (stands && lazyFailure == null) {
                    serving = candidate;
                    return later;
                }
                attempt = stands && lazyFailure != null && !lazyFailure.isLifted()
                        ? attempt.with(new Attempt.Refused(lazyFailure))
                        : attempt.with(new Attempt.Waiting(now.settle(), false));
            }
            remember(attempt, known);
            if (attempt.outcome() instanceof Attempt.Waiting waiting) {
                Deadline due = attempt.due(waiting);
                if (due.hasPassed()) {
                    Attempt ready = attempt;
                    return start(() -> tryOut(ready, now, cache));
                }
                later = Optional.of(later.map(due::orSooner).orElse(due));
                // A long download does not keep the next candidate from serving meanwhile.
                if (isServing || !waiting.restless()) {
                    return later;
                }
            } else if (active != null && lazyFailure == null && (isServing || attempt.isHeld())) {
                return later;
            }
        }
        Optional<Deadline> withdrawal = active == null ? Optional.empty() : keepOrWithdraw(lazyFailure != null);
        return withdrawal.isPresent() ? withdrawal : later;
    }

    /** No candidate works. The last good generation serves on while its declaration and some file are there. */
    private Optional<Deadline> keepOrWithdraw(boolean failedToLoad) {
        Candidate last = serving;
        if (last == null
                || plan.declarations().stream().noneMatch(each -> each.origin().equals(last.origin()))) {
            return start(() -> succession.withdraw((last == null ? "its declaration" : last.origin()) + " has gone"));
        }
        if (failedToLoad || plan.candidates().isEmpty()) {
            return start(() -> succession.withdraw(failedToLoad ? "it failed to load" : "no library is left"));
        }
        return Optional.empty();
    }

    private void tryOut(Attempt waiting, Settings now, Cache cache) throws InterruptedException {
        Candidate candidate = waiting.candidate();
        Trial trial = new Trial(
                surroundings.host(),
                now,
                cache,
                prober,
                succession,
                approved,
                () -> plan.candidates().contains(candidate));
        Attempt result;
        try {
            result = trial.run(waiting);
        } catch (RuntimeException | LinkageError e) {
            surroundings.log().warn(name + ": trying " + candidate.path() + " threw " + e, e);
            String advice = e instanceof LinkageError
                    ? "if JNA could not map its own library, set the system property jna.tmpdir to a directory that is not noexec"
                    : "report this to Berth's authors, with the log";
            result = waiting.with(new Attempt.Refused(Step.LOAD.unloadable("could not be tried: " + e, advice)));
        }
        if (result.outcome() instanceof Attempt.Accepted) {
            serving = candidate;
        }
        remember(result, waiting);
    }

    private void remember(Attempt attempt, @Nullable Attempt before) {
        Failure failure = attempt.failure();
        if (failure != null && (before == null || before.failure() == null) && Reasons.isFault(failure)) {
            failures.incrementAndGet();
        }
        attempts.put(attempt.candidate().path(), attempt);
    }

    private void rollBack(Cache cache, CompletableFuture<Boolean> done) throws InterruptedException {
        Build previous = succession.previous();
        Candidate current = serving;
        Staged copy = null;
        try {
            if (previous == null || current == null) {
                throw new BackendException(name + " has no previous generation to roll back to");
            }
            previous.staged().requireChecksum(current.declaration().sha256());
            copy = Stager.restage(name, previous.staged(), cache);
            succession.rollBackTo(new Build(previous.candidate(), copy, previous.verdict()));
            copy = null;
            // The files as they are now must not undo it.
            Refusal held = succession.rolledBack();
            attempts.computeIfPresent(current.path(), (path, attempt) -> attempt.with(new Attempt.Refused(held)));
            done.complete(true);
        } catch (Refusal refusal) {
            done.completeExceptionally(new BackendException(name + ": the previous generation " + refusal.getMessage()
                    + "; " + refusal.failure().advice()));
        } catch (RuntimeException e) {
            done.completeExceptionally(e);
        } finally {
            if (copy != null) {
                copy.release();
            }
        }
    }

    private Optional<Deadline> start(Job job) {
        busy = true;
        surroundings.background().execute(() -> {
            try {
                job.run();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            } finally {
                busy = false;
                surroundings.wake().run();
            }
        });
        return Optional.of(Deadline.in(UNTIL_WOKEN));
    }

    /** Logs what keeps the name from its first choice, once for as long as that stays the same. */
    private void tellReason() {
        Reasons.Line line = Reasons.forLog(this);
        String text = line == null ? null : line.text();
        if (line != null && !line.text().equals(lastTold)) {
            if (line.warning()) {
                surroundings.log().warn(line.text());
            } else {
                surroundings.log().info(line.text());
            }
        }
        lastTold = text;
    }

    void requestReload() {
        reloadWanted.set(true);
    }

    CompletableFuture<Boolean> requestRollback() {
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        rollbacks.add(done);
        return done;
    }

    boolean isListed() {
        return !plan.declarations().isEmpty() || succession.active() != null;
    }

    boolean isVacant() {
        return !busy && succession.active() == null && !succession.isDraining() && rollbacks.isEmpty();
    }

    String name() {
        return name;
    }

    Plan plan() {
        return plan;
    }

    Map<Path, Attempt> attempts() {
        return attempts;
    }

    @Nullable
    Candidate serving() {
        return succession.active() == null ? null : serving;
    }

    Succession succession() {
        return succession;
    }

    long failures() {
        return failures.get();
    }
}
