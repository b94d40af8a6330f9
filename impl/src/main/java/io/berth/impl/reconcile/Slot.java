package io.berth.impl.reconcile;

import io.berth.api.BackendException;
import io.berth.api.BackendUnavailableException;
import io.berth.impl.cache.Cache;
import io.berth.impl.declare.Isolation;
import io.berth.impl.declare.Settings;
import io.berth.impl.find.Candidate;
import io.berth.impl.find.Plan;
import io.berth.impl.probe.Prober;
import io.berth.impl.serve.Fate;
import io.berth.impl.support.Deadline;
import io.berth.impl.support.Failure;
import io.berth.impl.support.Failure.Step;
import io.berth.impl.support.Refusal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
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

    interface Job {
        void run() throws InterruptedException;
    }

    private interface Rerun {
        void run(Reruns reruns) throws Refusal, InterruptedException;
    }

    /** What an operator or a plug-in has asked for. The subject starts the message if it is refused. */
    private record Order(Rerun rerun, String subject, CompletableFuture<Boolean> done) {}

    private final String name;
    private final Surroundings surroundings;
    private final Succession succession;
    private final Aliasing aliasing;
    private final Prober prober;
    private final Crashes crashes = new Crashes();
    private final DeviceLosses losses = new DeviceLosses();
    private final Map<Path, Attempt> attempts = new ConcurrentHashMap<>();
    private final AtomicBoolean reloadWanted = new AtomicBoolean();
    private final Queue<Order> orders = new ConcurrentLinkedQueue<>();
    private final AtomicLong failures = new AtomicLong();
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
                busy ? Optional.of(Deadline.in(UNTIL_WOKEN)) : decide(unready, new Assembly(surroundings, now, cache));
        atWork = next.isPresent();
        awaited = plan.alias().isEmpty() ? hostsOfCandidates() : aliasing.ahead();
        return next;
    }

    private Optional<Deadline> decide(@Nullable Deadline unready, Assembly assembly) {
        Served active = succession.active();
        Refusal crash = active == null || active.target() != null ? null : active.crash();
        if (active != null && crash != null) {
            Optional<Deadline> recovery = recover(active, crash, unready == null, assembly);
            if (recovery.isPresent()) {
                return recovery;
            }
        }
        if (unready != null) {
            return Optional.of(unready);
        }
        forgetWhatIsOutdated(assembly.settings());
        Order order = orders.poll();
        if (order != null) {
            return start(() -> carryOut(order, assembly));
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
        succession.review(UNTIL_WOKEN);
        for (Order order = orders.poll(); order != null; order = orders.poll()) {
            order.done().completeExceptionally(new BackendUnavailableException("Berth has stopped"));
        }
        if (!busy && succession.active() != null) {
            start(() -> succession.withdraw("Berth is stopping"));
        }
        return isVacant();
    }

    private void forgetWhatIsOutdated(Settings now) {
        boolean reload = reloadWanted.getAndSet(false);
        if (reload || !Objects.equals(isolation, plan.isolation())) {
            attempts.clear();
            prober.forgetFailures();
            aliasing.forgetRefusals();
            crashes.forget();
            approved |= reload;
        } else if (!now.equals(settings)) {
            attempts.values().removeIf(attempt -> attempt.failure() != null && !attempt.isHeld());
            prober.forgetFailures();
        }
        settings = now;
        isolation = plan.isolation();
        attempts.keySet()
                .retainAll(plan.candidates().stream().map(Candidate::path).collect(Collectors.toSet()));
    }

    /** Returns nothing if the candidates are to decide: its content crashes too often, or its copy or its host has gone. */
    private Optional<Deadline> recover(Served dead, Refusal crash, boolean planIsWhole, Assembly assembly) {
        boolean news = crashes.note(dead);
        if (news && dead.build().host() == null) {
            String output = crash.failure().output();
            surroundings
                    .log()
                    .warn(name + ": the process of generation "
                            + dead.generation().number() + " " + crash.getMessage()
                            + (output == null ? "" : "; its last output: " + output));
        }
        Served oldHost = dead.build().host();
        Served host = oldHost == null ? null : surroundings.peers().host(oldHost.name());
        if (oldHost != null && (host == null || !host.works())) {
            return host == null ? Optional.empty() : Optional.of(Deadline.in(UNTIL_WOKEN));
        }
        if (!dead.build().staged().exists()) {
            // The cache has been emptied, so it takes a new copy.
            if (news) {
                attempts.values().removeIf(attempt -> attempt.outcome() instanceof Attempt.Accepted);
            }
            return Optional.empty();
        }
        Refusal tooOften = planIsWhole ? crashes.tooOften(crash) : null;
        Build previous = succession.previous();
        if (tooOften != null
                && previous != null
                && !previous.staged().content().equals(dead.build().staged().content())) {
            return start(() -> fallBack(tooOften, assembly));
        }
        return tooOften == null || host != null ? restart(assembly) : Optional.empty();
    }

    private Optional<Deadline> restart(Assembly assembly) {
        if (!crashes.restartAt().hasPassed()) {
            return Optional.of(crashes.restartAt());
        }
        return start(() -> {
            try {
                new Reruns(name, succession, assembly).renew();
            } catch (Refusal refusal) {
                surroundings.log().warn(name + ": its new process " + refusal.getMessage());
                if (crashes.noteFailedRestart()) {
                    attempts.clear();
                    succession.withdraw("it cannot be restarted");
                }
            }
        });
    }

    private void fallBack(Refusal why, Assembly assembly) throws InterruptedException {
        try {
            new Reruns(name, succession, assembly).rollBack(serving, isolation);
            refuseServing(why);
        } catch (Refusal refusal) {
            surroundings.log().warn(name + ": the previous generation " + refusal.getMessage());
            succession.forgetPrevious();
        }
    }

    /** Keeps the files, as they are now, from undoing a rollback. */
    private void refuseServing(Refusal why) {
        Attempt known = serving == null ? null : attempts.get(serving.path());
        if (known != null) {
            remember(known.with(new Attempt.Refused(why)), known);
        }
    }

    /** Returns why the active generation has to go, whether or not another can take its place. */
    private @Nullable Refusal doomOf(Served active) {
        Served host = active.build().host();
        if (active.target() == null && host != null && surroundings.peers().host(host.name()) == null) {
            return Step.SURVEY.absent(
                    "is a plug-in that waits for the backend " + host.name(), "see berth why " + host.name());
        }
        Fate.Loss loss = active.code().fate().loss();
        if (loss != null && !loss.crash()) {
            return losses.of(active, loss.refusal());
        }
        Refusal crash = active.crash();
        return crash != null ? Objects.requireNonNullElse(crashes.tooOften(crash), crash) : active.failure();
    }

    private Optional<Deadline> choose(Assembly assembly) {
        Settings now = assembly.settings();
        Served active = succession.active();
        Refusal doom = active == null ? null : doomOf(active);
        if (active != null && active.target() == null && active.crash() != null && !crashes.hasNoted(active)) {
            // It has died since this pass began.
            return Optional.of(Deadline.in(Duration.ZERO));
        }
        Optional<Deadline> later = Optional.empty();
        for (Candidate candidate : plan.candidates()) {
            Attempt known = attempts.get(candidate.path());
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
            remember(attempt, known);
            if (attempt.outcome() instanceof Attempt.Waiting waiting) {
                Deadline due = attempt.due(waiting);
                if (due.hasPassed()) {
                    Attempt ready = attempt;
                    return start(() -> tryOut(ready, assembly));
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
            // With nothing to fall back on, a backend that crashes is still better than none.
            if (doom != null && crashes.tooOften(crash) != null) {
                crashes.noteUnstable(active, doom);
            }
            Optional<Deadline> restart = restart(assembly);
            attempts.computeIfPresent(
                    last.path(),
                    (path, attempt) -> doom != null && doom.failure().equals(attempt.failure())
                            ? attempt.with(new Attempt.Accepted(active.build().identity()))
                            : attempt);
            return restart;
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
        remember(result, waiting);
    }

    private void remember(Attempt attempt, @Nullable Attempt before) {
        Failure failure = attempt.failure();
        if (failure != null && (before == null || before.failure() == null) && Reasons.isFault(failure)) {
            failures.incrementAndGet();
        }
        attempts.put(attempt.candidate().path(), attempt);
    }

    private void carryOut(Order order, Assembly assembly) throws InterruptedException {
        try {
            order.rerun().run(new Reruns(name, succession, assembly));
            order.done().complete(true);
        } catch (Refusal refusal) {
            order.done()
                    .completeExceptionally(new BackendException(name + ": " + order.subject() + " "
                            + refusal.getMessage() + "; " + refusal.failure().advice()));
        } catch (RuntimeException e) {
            order.done().completeExceptionally(e);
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

    Future<Boolean> requestRollback() {
        return order("the previous generation", reruns -> {
            reruns.rollBack(serving(), isolation);
            refuseServing(succession.rolledBack());
        });
    }

    Future<Boolean> requestRenewal() {
        return order("the new generation", Reruns::renew);
    }

    /** Several plug-ins may ask at once, and one new generation does for all. */
    @SuppressWarnings("FutureReturnValueIgnored") // They follow the swap.
    void requestRenewalOf(Served generation) {
        order("the new generation", reruns -> {
            if (generation.equals(succession.active())) {
                reruns.renew();
            }
        });
    }

    private Future<Boolean> order(String subject, Rerun rerun) {
        Order order = new Order(rerun, subject, new CompletableFuture<>());
        orders.add(order);
        surroundings.wake().run();
        return order.done();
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

    private List<String> hostsOfCandidates() {
        List<String> hosts = new ArrayList<>(0);
        for (Attempt attempt : attempts.values()) {
            if (attempt.context().host() != null) {
                hosts.add(attempt.context().host());
            }
        }
        return hosts;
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
        Served active = succession.active();
        return active == null || active.target() != null ? null : serving;
    }

    Succession succession() {
        return succession;
    }

    Aliasing aliasing() {
        return aliasing;
    }

    long failures() {
        return failures.get();
    }

    Crashes crashes() {
        return crashes;
    }
}
