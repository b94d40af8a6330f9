package io.berth.impl.reconcile;

import io.berth.impl.load.isolated.HostProcess;
import io.berth.impl.os.Mappings;
import io.berth.impl.serve.AliasCode;
import io.berth.impl.serve.Backend;
import io.berth.impl.serve.Code;
import io.berth.impl.serve.Generation;
import io.berth.impl.support.Deadline;
import io.berth.impl.support.Failure.Step;
import io.berth.impl.support.Refusal;
import io.berth.impl.support.Text;
import java.time.Duration;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The generations of one name, and its service.
 *
 * <p>One thread at a time changes it; any may read it. It holds two copies on disk: the active generation's, and the one
 * before that for a rollback.
 */
final class Succession {
    private static final int MAX_RETIRED_SHOWN = 8;

    private record Draining(long sinceNanos, boolean reported) {}

    private final String name;
    private final Surroundings surroundings;
    private final AtomicLong swaps = new AtomicLong();

    /** Newest first. */
    private final Deque<Served> history = new ConcurrentLinkedDeque<>();

    private final Map<Served, Draining> draining = new ConcurrentHashMap<>();
    private final Set<Mappings> keptMapped = ConcurrentHashMap.newKeySet();
    private volatile @Nullable Backend backend;
    private volatile @Nullable Served active;
    private Publisher.@Nullable Publication publication;
    private @Nullable Served latestInThisProcess;
    private Runnable unwatch = () -> {};
    private @Nullable Build previous;
    private @Nullable String rolledBackFrom;

    Succession(String name, Surroundings surroundings) {
        this.name = name;
        this.surroundings = surroundings;
    }

    /** Makes a build the active generation, and takes over its copy unless this throws. */
    void serve(Build build, Assembly assembly, BooleanSupplier wanted) throws Refusal, InterruptedException {
        AtomicBoolean committed = new AtomicBoolean();
        Assembly.Parts parts = assembly.assemble(
                build,
                nextNumber(),
                () -> committed.get() || wanted.getAsBoolean(),
                (mappings, why) -> staysMapped(build, mappings, why));
        // Where no child process could ask it what it is, this one must.
        boolean unknown = build.recognition() != null && build.catalogue() == null;
        Generation generation = newGeneration(parts);
        try {
            if (unknown || !build.candidate().declaration().lazy()) {
                parts.code().load();
            }
        } catch (Refusal refusal) {
            Backend.discard(generation);
            throw refusal;
        }
        committed.set(true);
        makeActive(new Served(name, build, parts, generation, null));
    }

    /** Makes another backend's generation the active one, unless that has been superseded meanwhile. */
    void serveAlias(Served target) throws Refusal, InterruptedException {
        Optional<Code> code = AliasCode.of(target.generation());
        if (code.isPresent()) {
            Assembly.Parts parts = new Assembly.Parts(code.get(), null, target.process(), () -> {});
            makeActive(new Served(name, target.build(), parts, newGeneration(parts), target));
        }
    }

    private long nextNumber() {
        Served latest = history.peekFirst();
        return latest == null ? 1 : latest.generation().number() + 1;
    }

    private Generation newGeneration(Assembly.Parts parts) {
        return new Generation(name, nextNumber(), parts.code(), surroundings.background(), () -> {
            parts.release().run();
            surroundings.wake().run();
        });
    }

    private void makeActive(Served next) throws Refusal, InterruptedException {
        Backend serving = backend;
        Served old = active;
        if (serving == null || old == null || publication == null) {
            start(next);
            return;
        }
        serving.swapTo(next.generation());
        swaps.incrementAndGet();
        activate(next);
        drain(old);
        leaveBehind(old, next);
        surroundings.log().info(name + ": swapped to " + describe(next));
        publication.update(ServiceProperties.of(next));
    }

    private void start(Served first) {
        Backend started = new Backend(
                name, first.generation(), surroundings.tensors(), surroundings.background(), surroundings.log());
        activate(first);
        // Before it is published: a consumer may look it up from inside the service event.
        backend = started;
        surroundings.log().info(name + ": serving " + describe(first));
        publication = surroundings.publisher().publish(started, ServiceProperties.of(first));
    }

    private void activate(Served next) {
        history.addFirst(next);
        active = next;
        if (next.local() != null) {
            latestInThisProcess = next;
        }
        HostProcess process = next.process();
        if (process != null && next.target() == null && next.build().host() == null) {
            // What it answered while it was prepared does not show that it can serve.
            process.hasAnswered();
        }
        unwatch.run();
        unwatch = next.code().lossSignal().watch(loss -> surroundings.wake().run());
    }

    /** A rollback goes to other content, however often the same has been started anew, and not to what was left dead. */
    private void leaveBehind(Served old, Served next) {
        if (old.target() != null) {
            return;
        }
        boolean other = next.target() != null
                || !old.build().identity().equals(next.build().identity());
        rolledBackFrom = other ? null : rolledBackFrom;
        if (other && old.crash() == null) {
            keepForRollback(old.build());
        } else if (!old.build().staged().equals(next.build().staged())) {
            old.build().staged().release();
        }
    }

    void withdraw(String why) {
        Backend serving = backend;
        Served old = active;
        if (serving == null || old == null) {
            return;
        }
        backend = null;
        active = null;
        surroundings.log().info(name + ": withdrawn, because " + why);
        try {
            if (publication != null) {
                publication.retract();
            }
        } finally {
            publication = null;
            rolledBackFrom = null;
            drain(old);
            serving.withdraw(why);
            unwatch.run();
            if (old.target() == null) {
                old.build().staged().release();
            }
            keepForRollback(null);
        }
    }

    private void drain(Served old) {
        draining.put(old, new Draining(System.nanoTime(), false));
        if (old.target() == null && old.build().host() == null && old.crash() == null) {
            // The slot tells only of the active generation's crash.
            old.code().lossSignal().watch(loss -> {
                if (loss.isCrash()) {
                    surroundings
                            .log()
                            .warn(name + ": the process of the draining generation "
                                    + old.generation().number() + " "
                                    + loss.refusal().getMessage());
                }
            });
        }
        // It may have retired already.
        surroundings.wake().run();
    }

    private void keepForRollback(@Nullable Build build) {
        if (previous != null) {
            previous.staged().release();
        }
        previous = build;
    }

    /** Runs before the generation counts as retired, so no status shows the one without the other. */
    private void staysMapped(Build build, Mappings mappings, String why) {
        keptMapped.add(mappings);
        surroundings.log().info(name + ": a retired copy of " + build.library() + " stays mapped, because " + why);
    }

    /** Forgets old generations, and reports leases that hold one too long. Only the reconciler's thread calls this. */
    void review(Duration leaseWarning) {
        draining.keySet().removeIf(served -> served.generation().isRetired());
        history.removeAll(history.stream()
                .filter(served -> served.generation().isRetired())
                .skip(MAX_RETIRED_SHOWN)
                .toList());
        draining.forEach((served, state) -> {
            if (!state.reported() && new Deadline(state.sinceNanos() + leaseWarning.toNanos()).hasPassed()) {
                List<String> holders = served.generation().leasesByBundle().entrySet().stream()
                        .map(each -> each.getKey() + " (" + each.getValue() + ")")
                        .toList();
                if (!holders.isEmpty()) {
                    draining.put(served, new Draining(state.sinceNanos(), true));
                    surroundings
                            .log()
                            .warn(name + ": generation " + served.generation().number() + " was superseded over "
                                    + Text.of(leaseWarning) + " ago, and is still held by leases of "
                                    + Text.join(holders)
                                    + "; close a lease when it is superseded");
                }
            }
        });
    }

    private static String describe(Served served) {
        return (served.target() != null
                        ? served.target().name()
                        : served.build().library()) + " as generation "
                + served.generation().number();
    }

    /** After a rollback there is nothing further back, and a reload is the way forward. */
    void noteRollbackFrom(String identity) {
        rolledBackFrom = identity;
        forgetPrevious();
    }

    /** Kills the process of each generation that has not retired, and so fails the calls that hold it. */
    void endProcesses() {
        history.stream()
                .filter(served ->
                        served.target() == null && !served.generation().isRetired())
                .flatMap(served -> Stream.ofNullable(served.process()))
                .forEach(HostProcess::end);
    }

    void forgetPrevious() {
        keepForRollback(null);
    }

    /** Refuses the content that was rolled back, however often its files are written again. */
    void requireNotRolledBack(String identity) throws Refusal {
        if (identity.equals(rolledBackFrom)) {
            throw rolledBack();
        }
    }

    Refusal rolledBack() {
        return Step.SWAP.held("was rolled back", "install other content, or run berth:reload " + name);
    }

    @Nullable
    Backend backend() {
        return backend;
    }

    @Nullable
    Served active() {
        return active;
    }

    /** Returns the last generation that had code of its own in this process, even if it has been withdrawn. */
    @Nullable
    Served latestInThisProcess() {
        return latestInThisProcess;
    }

    @Nullable
    Build previous() {
        return previous;
    }

    List<Served> history() {
        return List.copyOf(history);
    }

    Set<Mappings> keptMapped() {
        return keptMapped;
    }

    boolean isDraining() {
        return !draining.isEmpty();
    }

    long swaps() {
        return swaps.get();
    }
}
