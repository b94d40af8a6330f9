package io.berth.impl.reconcile;

import io.berth.api.BackendUnavailableException;
import io.berth.impl.declare.Settings;
import io.berth.impl.declare.Sources;
import io.berth.impl.find.Discovery;
import io.berth.impl.find.Plan;
import io.berth.impl.find.PollInterval;
import io.berth.impl.kind.Peers;
import io.berth.impl.kind.Pipeline;
import io.berth.impl.kind.RuntimeContext;
import io.berth.impl.serve.Publisher;
import io.berth.impl.status.Reasons;
import io.berth.impl.support.Deadline;
import io.berth.impl.support.Loop;
import io.berth.impl.support.Text;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compares what should run with what does, and closes the difference.
 *
 * <p>It has two threads. The scanner reads the declarations and looks at the files, and so waits for whatever file system
 * they lie on. The reconciler proper decides for each backend, on what the latest scan has seen. It touches no prefix and
 * runs no consumer's code, so it answers a crash or a request whatever the scanner or a consumer is doing.
 */
public final class Reconciler {
    private static final Duration STOP_LIMIT = Duration.ofSeconds(15);
    private static final Duration STOP_POLL = Duration.ofMillis(5);

    /** Unlike a call in this process, one that hangs in a child can be ended. */
    private static final Duration HOST_STOP_LIMIT = Duration.ofSeconds(5);

    /** A scan, with what it has seen of each backend. */
    private record Facts(Discovery.Scan scan, Map<Slot, Slot.Look> looks) {}

    private final Discovery discovery;
    private final Publisher publisher;
    private final RuntimeContext context;
    private final Slots slots = new Slots();
    private final PollInterval poll = new PollInterval();
    private final Loop scanner;
    private final Loop decider;

    private volatile @Nullable Facts latest;
    private volatile boolean stopping;

    /** The backends that had work left at the latest decision. */
    private volatile Set<String> atWork = Set.of();

    /** The backends that had work left at the end of the latest scan, and those that a source may yet change. */
    private volatile Set<String> unsettled = Set.of();

    private @Nullable Facts adopted;

    /** Takes the way to make what all backends share, given their peers. */
    public Reconciler(Discovery discovery, Publisher publisher, Function<Peers, RuntimeContext> shared) {
        this.discovery = discovery;
        this.publisher = publisher;
        context = shared.apply(slots);
        scanner = new Loop("berth-scanner", this::scan, context.background().paced(), context.log());
        decider = new Loop(
                "berth-reconciler",
                asked -> stopping ? withdrawAll() : decide(),
                context.background().paced(),
                context.log());
    }

    public void start() {
        decider.start();
        discovery.listen(this::rescan);
        scanner.start();
    }

    /** Asks for a scan, and for decisions on it. */
    public void rescan() {
        scanner.wake();
    }

    private void decideNow() {
        decider.wake();
        scanner.wake();
    }

    private Deadline scan(long askedNanos) throws InterruptedException {
        long began = System.nanoTime();
        context.adapters().review();
        context.deviceSigns().forget();
        Discovery.Scan scan = discovery.scan(askedNanos);
        scan.plans()
                .keySet()
                .forEach(key ->
                        slots.addIfAbsent(key, unused -> new Slot(key, context, slots, publisher, this::decideNow)));
        Map<Slot, Slot.Look> looks = new HashMap<>();
        for (Slot slot : slots.all()) {
            looks.put(
                    slot,
                    slot.look(
                            scan.plans().getOrDefault(slot.key(), Plan.NOTHING),
                            scan.settings().get(Settings.SETTLE)));
        }
        latest = new Facts(scan, looks);
        decider.awaitFreshPass(() -> true, Deadline.untilWoken());

        Set<String> busy = new HashSet<>(atWork);
        slots.all()
                .removeIf(slot ->
                        !scan.plans().containsKey(slot.key()) && !busy.contains(slot.name()) && slot.canBeForgotten());
        busy.addAll(
                discovery.finish(slots.all().stream().flatMap(Slot::directories), prefix -> isNeeded(prefix, busy)));
        unsettled = busy;
        poll.scanTook(System.nanoTime() - began, looks.size());
        return Stream.concat(
                        scan.plans().values().stream().flatMap(plan -> Stream.ofNullable(plan.unready())),
                        scan.imminent().stream())
                .reduce(Deadline.in(poll.get(scanner.sinceWoken())), Deadline::orSooner);
    }

    /** Tells whether a backend serves from a prefix because what goes before it has failed, or is still being tried. */
    private boolean isNeeded(Path prefix, Set<String> busy) {
        return slots.all().stream()
                .map(Slot::state)
                .filter(state -> state.serving()
                        .filter(candidate -> candidate.path().startsWith(prefix))
                        .isPresent())
                .anyMatch(state -> busy.contains(state.name()) || new Reasons(state).hasObstacles());
    }

    @SuppressWarnings("ReferenceEquality") // Each scan is adopted once.
    private Deadline decide() {
        Facts facts = latest;
        Deadline next = Deadline.untilWoken();
        if (facts == null) {
            return next;
        }
        if (facts != adopted) {
            facts.looks().forEach(Slot::adopt);
            adopted = facts;
        }
        Discovery.Scan scan = facts.scan();
        Pipeline pipeline = new Pipeline(context, scan.settings(), scan.cache());
        List<String> only = scan.settings().get(Settings.ONLY);
        Set<String> needed = slots.withAllAwaited(only);
        Set<String> busy = new HashSet<>();
        // Aliases and plug-ins go last, and so see what became of their backends in this pass.
        List<Slot> ordered = slots.all().stream()
                .filter(facts.looks()::containsKey)
                .sorted(Comparator.comparing(slot -> !slot.awaited().isEmpty()))
                .toList();
        for (Slot slot : ordered) {
            Optional<Deadline> again = slot.advance(
                    needed.isEmpty() || needed.contains(slot.name()),
                    scan.imminent().isPresent(),
                    pipeline);
            if (again.isPresent()) {
                busy.add(slot.name());
                next = next.orSooner(again.get());
            }
        }
        for (Slot slot : ordered) {
            boolean outdated = slot.needsAnotherLook();
            if (outdated) {
                rescan();
            }
            if (outdated || (!slot.awaited().isEmpty() && slots.isAnyAtWork(slot.awaited()))) {
                busy.add(slot.name());
            }
        }
        if (!needed.equals(slots.withAllAwaited(only))) {
            busy.addAll(needed);
            rescan();
        }
        atWork = busy;
        return next;
    }

    private Deadline withdrawAll() {
        atWork = slots.all().stream()
                .filter(slot -> !slot.stop())
                .map(Slot::name)
                .collect(Collectors.toSet());
        return Deadline.in(STOP_POLL);
    }

    /** Withdraws every backend, and waits a limited time for generations to retire and threads to end. */
    public void stop() throws InterruptedException {
        Deadline limit = Deadline.in(STOP_LIMIT);
        Deadline hostsEnd = Deadline.in(HOST_STOP_LIMIT);
        stopping = true;
        try {
            scanner.stop(HOST_STOP_LIMIT);
            discovery.stop();
            if (!decider.awaitFreshPass(() -> atWork.isEmpty(), hostsEnd)) {
                slots.all().forEach(Slot::endProcesses);
                decider.awaitFreshPass(() -> atWork.isEmpty(), limit);
            }
        } finally {
            decider.stop(limit.remaining());
        }
        if (!context.background().stop(limit.remaining()) || !atWork.isEmpty()) {
            context.log()
                    .warn("Berth stops while work is still going on for "
                            + Text.joinFew(atWork.stream().sorted().toList())
                            + "; that code stays mapped until it is done");
        }
        context.sharedHeap().close();
        discovery.closeCaches();
    }

    /** Scans, and waits until the backends whose names are accepted have acted on what was there. */
    public boolean awaitSettled(Predicate<String> names, Deadline limit) throws InterruptedException {
        boolean settled =
                scanner.awaitFreshPass(() -> unsettled.stream().noneMatch(names.or(Sources.ANY_NAME::equals)), limit);
        if (stopping) {
            throw new BackendUnavailableException("Berth has stopped");
        }
        return settled;
    }

    /** As {@link #awaitSettled}, but does not wait for a source that may bring any backend. */
    boolean awaitTrials(String name, Deadline limit) throws InterruptedException {
        return scanner.awaitFreshPass(() -> !unsettled.contains(name), limit);
    }

    /** Returns the loop that decides, for those who wait for its passes. */
    public Loop decisions() {
        return decider;
    }

    public Slots slots() {
        return slots;
    }
}
