package io.berth.impl.reconcile;

import io.berth.impl.declare.Isolation;
import io.berth.impl.declare.Settings;
import io.berth.impl.find.Candidate;
import io.berth.impl.find.Plan;
import io.berth.impl.os.Cache;
import io.berth.impl.probe.Prober;
import io.berth.impl.support.Deadline;
import io.berth.impl.support.Failure.Step;
import io.berth.impl.support.Refusal;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides what one name does next.
 *
 * <p>The reconciler's thread decides, which takes no more than {@code stat}. Whatever can be slow or run foreign code is a
 * job on a background thread. While a job runs nothing is decided, so one thread at a time changes the slot; any may read
 * it.
 */
final class Slot {
    interface Job {
        void run() throws InterruptedException;
    }

    private final String name;
    private final Surroundings surroundings;
    private final Succession succession;
    private final Aliasing aliasing;
    private final Prober prober;
    private final Recovery recovery;
    private final Orders orders;
    private final Attempts attempts = new Attempts();
    private final AtomicBoolean reloadWanted = new AtomicBoolean();

    private volatile Plan plan = Plan.NOTHING;
    private volatile boolean busy;
    private volatile boolean atWork = true;
    private volatile boolean leftOut;
    private volatile List<String> awaited = List.of();

    /** The candidate that the active generation stands for. */
    private volatile @Nullable Candidate serving;

    private @Nullable Settings settings;
    private @Nullable Isolation isolation;
    private List<Object> followed = List.of();
    private boolean approved;
    private @Nullable String lastTold;

    Slot(String name, Surroundings surroundings) {
        this.name = name;
        this.surroundings = surroundings;
        succession = new Succession(name, surroundings);
        aliasing = new Aliasing(name, succession, surroundings.peers());
        prober = new Prober(surroundings.host());
        recovery = new Recovery(name, surroundings, succession, attempts, this::start);
        orders = new Orders(surroundings.wake());
    }

    /**
     * Starts the next job if there is one. Returns when to look again, or nothing if it has no work of its own.
     *
     * @param unready when a declaration that the plan still lacks may be there
     * @param needed false if the setting {@code only} leaves it out, so that it does not start to serve
     */
    Optional<Deadline> advance(Plan latest, @Nullable Deadline unready, boolean needed, Settings now, Cache cache) {
        plan = latest;
        leftOut = !needed && !busy && orders.isEmpty() && succession.active() == null;
        if (leftOut) {
            atWork = false;
            return Optional.empty();
        }
        succession.review(now.leaseWarning());
        followed = generationsAwaited();
        Optional<Deadline> next =
                busy ? Optional.of(Pulse.untilWoken()) : decide(unready, new Assembly(surroundings, now, cache));
        atWork = next.isPresent();
        awaited = plan.alias().isEmpty() ? attempts.hosts() : aliasing.ahead();
        return next;
    }

    private Optional<Deadline> decide(@Nullable Deadline unready, Assembly assembly) {
        Optional<Deadline> recovering = recovery.afterCrash(serving, isolation, unready == null, assembly);
        if (recovering.isPresent()) {
            return recovering;
        }
        if (unready != null) {
            return Optional.of(unready);
        }
        forgetWhatIsOutdated(assembly.settings());
        Orders.Order order = orders.next();
        if (order != null) {
            return start(() -> order.carryOut(new Reruns(name, succession, assembly)));
        }
        Optional<Deadline> next = plan.alias().isEmpty()
                ? choose(assembly)
                : aliasing.next(plan.alias()).flatMap(this::start);
        if (next.isEmpty()) {
            approved = false;
            tellReason();
        }
        return next;
    }

    /** Withdraws the name for good. Returns whether that is done, and all its generations have retired. */
    boolean stop() {
        plan = Plan.NOTHING;
        succession.review(Pulse.untilWoken().remaining());
        orders.refuseAll();
        if (!busy && succession.active() != null) {
            start(
                    () -> succession.withdraw("Berth is stopping"),
                    surroundings.background().paced());
        }
        return isVacant();
    }

    private void forgetWhatIsOutdated(Settings now) {
        boolean reload = reloadWanted.getAndSet(false);
        if (reload || !Objects.equals(isolation, plan.isolation())) {
            attempts.forget(attempt -> true);
            prober.forgetFailures();
            aliasing.forgetRefusals();
            crashes().forget();
            approved |= reload;
        } else if (!now.equals(settings)) {
            attempts.forget(attempt -> attempt.failure() != null && !attempt.isHeld());
            prober.forgetFailures();
        }
        settings = now;
        isolation = plan.isolation();
        attempts.keepOnly(plan.candidates());
    }

    private Optional<Deadline> choose(Assembly assembly) {
        Settings now = assembly.settings();
        Served active = succession.active();
        Refusal doom = active == null ? null : recovery.doomOf(active);
        if (active != null
                && active.target() == null
                && active.crash() != null
                && !crashes().hasNoted(active)) {
            // It has died since this pass began.
            return Optional.of(Deadline.in(Duration.ZERO));
        }
        Optional<Deadline> later = Optional.empty();
        for (Candidate candidate : plan.candidates()) {
            Attempt known = attempts.of(candidate);
            Attempt attempt =
                    known == null ? Attempt.first(candidate, now.settle()) : known.rechecked(candidate, now.settle());
            boolean isServing = isServing(candidate);
            if (attempt.outcome() instanceof Attempt.Accepted accepted) {
                boolean stands = active != null
                        && active.target() == null
                        && active.build().identity().equals(accepted.identity())
                        && active.hasItsFiles();
                if (stands && doom == null) {
                    serving = candidate;
                    return later;
                }
                attempt = stands && doom != null && !doom.isLifted()
                        ? attempt.refused(doom, now.devicesPoll())
                        : attempt.with(new Attempt.Waiting(now.settle(), false));
            }
            attempts.remember(attempt, known);
            if (attempt.outcome() instanceof Attempt.Waiting waiting) {
                Deadline due = attempt.due(waiting);
                if (due.hasPassed()) {
                    Attempt ready = attempt;
                    return start(
                            () -> tryOut(ready, assembly),
                            surroundings.background().paced());
                }
                if (!waiting.restless() && isolation == null) {
                    Prober.anticipate(
                            due,
                            assembly.cache(),
                            surroundings.background(),
                            () -> plan.candidates().contains(candidate));
                }
                later = Optional.of(later.map(due::orSooner).orElse(due));
                // A long download does not keep the next candidate from serving meanwhile.
                if (isServing || !waiting.restless()) {
                    return later;
                }
            } else if (active != null && doom == null && (isServing || attempt.isHeld())) {
                return later;
            }
        }
        Optional<Deadline> last = active == null ? Optional.empty() : keepOrWithdraw(active, doom, assembly);
        return last.isPresent() ? last : later;
    }

    private boolean isServing(Candidate candidate) {
        Candidate current = serving();
        return current != null && current.path().equals(candidate.path());
    }

    /** No candidate works. The last good generation serves on while its declaration and some file are there. */
    private Optional<Deadline> keepOrWithdraw(Served active, @Nullable Refusal doom, Assembly assembly) {
        Candidate last = serving();
        if (last == null
                || plan.declarations().stream().noneMatch(each -> each.origin().equals(last.origin()))) {
            return start(() -> succession.withdraw((last == null ? "its declaration" : last.origin()) + " has gone"));
        }
        if (plan.candidates().isEmpty()) {
            return start(() -> succession.withdraw("no library is left"));
        }
        Refusal crash = active.crash();
        if (crash != null && active.build().host() == null) {
            return recovery.restartAsLastResort(active, crash, last, doom, assembly);
        }
        return doom == null ? Optional.empty() : start(() -> succession.withdraw("it " + doom.getMessage()));
    }

    private void tryOut(Attempt waiting, Assembly assembly) throws InterruptedException {
        Candidate candidate = waiting.candidate();
        Served atStart = succession.active();
        boolean sound = atStart != null && atStart.target() == null && atStart.crash() == null;
        // A restart goes before an upgrade, since calls wait for it.
        BooleanSupplier planned = () -> plan.candidates().contains(candidate)
                && !(sound && Objects.requireNonNull(atStart).crash() != null);
        Trial trial = new Trial(assembly, prober, succession, isolation, approved, planned);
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
        attempts.remember(result, waiting);
    }

    private Optional<Deadline> start(Job job) {
        return start(job, surroundings.background());
    }

    private Optional<Deadline> start(Job job, Executor executor) {
        busy = true;
        executor.execute(() -> {
            try {
                job.run();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            } finally {
                busy = false;
                surroundings.wake().run();
            }
        });
        return Optional.of(Pulse.untilWoken());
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

    Future<Boolean> requestRollback() {
        return orders.add("the previous generation", reruns -> {
            reruns.rollBack(serving(), isolation);
            attempts.refuse(serving, succession.rolledBack());
        });
    }

    Future<Boolean> requestRenewal() {
        return orders.add("the new generation", Reruns::renew);
    }

    /** Several plug-ins may ask at once, and one new generation does for all. */
    @SuppressWarnings("FutureReturnValueIgnored") // They follow the swap.
    void requestRenewalOf(Served generation) {
        orders.add("the new generation", reruns -> {
            if (generation.equals(succession.active())) {
                reruns.renew();
            }
        });
    }

    boolean isLeftOut() {
        return leftOut;
    }

    boolean isListed() {
        return !plan.declarations().isEmpty() || succession.active() != null;
    }

    boolean isVacant() {
        return !busy && succession.active() == null && !succession.isDraining() && orders.isEmpty();
    }

    /** Tells whether it had work of its own at its latest turn, or has been given some since. */
    boolean isAtWork() {
        return atWork || !orders.isEmpty();
    }

    /** Tells whether a backend that it follows has changed since its turn. A pass is then due. */
    boolean hasFallenBehind() {
        boolean behind = !atWork && !Objects.equals(followed, generationsAwaited());
        if (behind) {
            surroundings.wake().run();
        }
        return behind;
    }

    private List<Object> generationsAwaited() {
        return awaited.isEmpty()
                ? List.of()
                : awaited.stream()
                        .<Object>map(other -> Arrays.asList(
                                surroundings.peers().serving(other),
                                surroundings.peers().isAnyAtWork(List.of(other))))
                        .toList();
    }

    /** Returns the names whose changes it follows: an alias's backends, or a plug-in's host. */
    List<String> awaited() {
        return awaited;
    }

    String name() {
        return name;
    }

    Plan plan() {
        return plan;
    }

    Attempts attempts() {
        return attempts;
    }

    @Nullable
    Candidate serving() {
        Served active = succession.active();
        return active == null || active.target() != null ? null : serving;
    }

    Succession succession() {
        return succession;
    }

    Aliasing aliasing() {
        return aliasing;
    }

    Crashes crashes() {
        return recovery.crashes();
    }
}
