package io.berth.impl.reconcile;

import io.berth.api.op.Tensors;
import io.berth.impl.call.link.Linker;
import io.berth.impl.call.link.Linkers;
import io.berth.impl.call.op.CpuTensors;
import io.berth.impl.call.op.PlainHeap;
import io.berth.impl.call.op.SharedHeap;
import io.berth.impl.declare.InvalidInput;
import io.berth.impl.declare.Settings;
import io.berth.impl.declare.Sources;
import io.berth.impl.find.Candidate;
import io.berth.impl.find.ChangeHints;
import io.berth.impl.find.Directories;
import io.berth.impl.find.Finder;
import io.berth.impl.find.Machine;
import io.berth.impl.find.Plan;
import io.berth.impl.find.PrefixScan;
import io.berth.impl.load.Adapters;
import io.berth.impl.load.DeviceSigns;
import io.berth.impl.os.Cache;
import io.berth.impl.os.Platform;
import io.berth.impl.support.Background;
import io.berth.impl.support.Deadline;
import io.berth.impl.support.Log;
import io.berth.impl.support.Text;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The runtime without its framework.
 *
 * <p>One thread makes passes. A pass reads all declarations and directories afresh and lets each name decide what to do,
 * so events only make a pass come sooner, and a lost one loses nothing.
 */
public final class Reconciler {
    private static final Duration POLL = PollInterval.SHORTEST;
    private static final Duration STOP_LIMIT = Duration.ofSeconds(15);

    /** Unlike a call in this process, one that hangs in a child can be ended. */
    private static final Duration HOST_STOP_LIMIT = Duration.ofSeconds(5);

    /** A copy in progress raises an event for every block. Resting as long as a pass took halves what that can cost. */
    private static final Duration MIN_REST = Duration.ofMillis(2);

    /** Each trial that ends asks for a pass, which is better spent on the trials that wait. */
    private static final int RESTS_IN_A_RUSH = 4;

    private record Turn(
            Slot slot, Plan plan, @Nullable Deadline unready, boolean needed, Settings settings, Cache cache) {
        Optional<Deadline> take() {
            return slot.advance(plan, unready, needed, settings, cache);
        }
    }

    /** When a name wants its next turn, and the one that the latest pass gave it. */
    private record Appointment(Deadline due, Turn turn) {}

    private record CacheKey(Path root, boolean trustAnyone) {}

    private final Map<String, String> environment;
    private final Path defaultCache;
    private final Pulse pulse = new Pulse();
    private final Surroundings surroundings;
    private final Registry registry = new Registry(() -> settings().grace(), pulse::wake);
    private final Sources sources = new Sources(pulse::wake);
    private final Map<String, Slot> slots = new ConcurrentSkipListMap<>();

    /** One that is no longer configured is kept for the generations that were copied into it. */
    private final Map<CacheKey, Cache> caches = new ConcurrentHashMap<>();

    private final PollInterval poll = new PollInterval();
    private final Directories directories = new Directories();
    private final PrefixScan prefixScan;
    private final Thread thread = Background.newThread("berth-reconciler", this::run);
    private volatile Settings settings;
    private volatile @Nullable String settingsProblem;
    private volatile Set<String> problems = Set.of();
    private volatile boolean everConfigured;
    private final Queue<Appointment> appointments = new ArrayDeque<>();
    private @Nullable ChangeHints hints;

    /** Starts with the default settings, and fails if the environment makes even those invalid. */
    public Reconciler(Map<String, String> environment, Path defaultCache, Publisher publisher, Log log)
            throws InvalidInput {
        this.environment = environment;
        this.defaultCache = defaultCache;
        Machine host = Machine.current();
        if (host.platform() == Platform.LINUX) {
            Linkers.tellSystemDirectories(host.systemDirectories());
        }
        Linker linker = Linkers.best();
        SharedHeap shared = new SharedHeap(linker.memory());
        surroundings = new Surroundings(
                host,
                linker,
                publisher,
                new Background(log),
                log,
                pulse::wake,
                shared,
                new CpuTensors(Platform.current() == Platform.LINUX ? shared : new PlainHeap(linker.memory())),
                new Adapters(() -> settings().grace(), pulse::wake, log),
                new DeviceSigns(environment),
                new Peers(name -> Optional.ofNullable(slots.get(name))));
        prefixScan = new PrefixScan(surroundings.host(), directories);
        settings = Settings.parse(Map.of(), environment, defaultCache);
    }

    /** Takes new settings, or reports why not and keeps the last valid ones. */
    public void configure(Map<String, ?> properties) {
        try {
            settings = Settings.parse(properties, environment, defaultCache);
            settingsProblem = null;
            everConfigured = true;
        } catch (InvalidInput e) {
            settingsProblem = e.getMessage();
        }
        pulse.wake();
    }

    public Registry registry() {
        return registry;
    }

    public Adapters adapters() {
        return surroundings.adapters();
    }

    public Sources sources() {
        return sources;
    }

    public void start() {
        thread.start();
    }

    /** Withdraws every backend, and waits a limited time for generations to retire and threads to end. */
    public void stop() throws InterruptedException {
        pulse.stop();
        thread.join(STOP_LIMIT.multipliedBy(2).toMillis());
    }

    private void run() {
        Log log = surroundings.log();
        try {
            try {
                hints = new ChangeHints(pulse::wake);
            } catch (IOException e) {
                log.warn("file events are not available (" + Text.of(e) + "), so changes are seen every "
                        + Text.of(POLL));
            }
            String lastFailure = "";
            boolean undisturbed = false;
            while (!pulse.isStopped()) {
                long began = System.nanoTime();
                Deadline next = Deadline.in(poll.get(pulse.sinceWoken()));
                try {
                    if (undisturbed) {
                        keepAppointments();
                    }
                    next = pass().orSooner(next);
                } catch (RuntimeException | LinkageError e) {
                    if (!lastFailure.equals(e.toString())) {
                        log.warn("a pass over the backends failed: " + e, e);
                    }
                    lastFailure = e.toString();
                }
                long took = System.nanoTime() - began;
                poll.passTook(took, slots.size());
                long rest = surroundings.background().paced().hasBacklog()
                        ? took * RESTS_IN_A_RUSH
                        : Math.min(took, next.remaining().toNanos());
                TimeUnit.NANOSECONDS.sleep(Math.min(POLL.toNanos(), Math.max(MIN_REST.toNanos(), rest)));
                undisturbed = !pulse.awaitWake(next);
            }
            shutDown();
        } catch (IOException | InterruptedException e) {
            log.warn("Berth did not stop cleanly: " + e, e);
        }
    }

    /** Nothing is known to have changed since the last pass, so a library that has settled need not wait for the next. */
    private void keepAppointments() {
        for (Appointment each = appointments.poll(); each != null; each = appointments.poll()) {
            if (each.due().hasPassed()) {
                each.turn().take();
            }
        }
    }

    private Deadline pass() {
        long asked = pulse.beginPass();
        appointments.clear();
        Settings given = settings;
        Cache cache = caches.computeIfAbsent(
                new CacheKey(given.cache(), given.trustAnyone()), key -> new Cache(key.root(), key.trustAnyone()));
        sources.beginPass(given.sources(), cache);
        Settings now = given.withSourcePrefixes(sources.prefixesOfSettings());
        directories.beginPass(now.grace(), asked);
        surroundings.adapters().review();
        surroundings.deviceSigns().forget();
        // A declaration's sources are scanned too, but are not searched for other declarations' libraries.
        PrefixScan.Result scanned = prefixScan.scan(given.withSourcePrefixes(
                Stream.concat(sources.prefixesOfSettings().stream(), sources.prefixesOfDeclarations().stream())
                        .toList()));
        Survey survey = Survey.of(registry.current(), scanned, cache, surroundings);
        survey.addSources(sources, now.prefixes(), scanned, cache);
        survey.byName().keySet().forEach(name -> slots.computeIfAbsent(name, unused -> new Slot(name, surroundings)));

        Finder finder = new Finder(surroundings.host(), now, directories);
        Set<String> unsettled = new HashSet<>();
        Deadline next = Deadline.in(poll.get(pulse.sinceWoken()));
        Set<String> needed = surroundings.peers().withAllAwaited(now.only());
        // Aliases and plug-ins go last, and so see what became of their backends in this pass.
        for (Slot slot : slots.values().stream()
                .sorted(Comparator.comparing(each -> !each.awaited().isEmpty()))
                .toList()) {
            Plan plan = finder.plan(survey.byName().getOrDefault(slot.name(), List.of()));
            Deadline unready = Optional.ofNullable(survey.unready().get(slot.name()))
                    .or(() -> slot.serving() == null ? sources.imminent() : Optional.empty())
                    .orElse(null);
            Turn turn = new Turn(slot, plan, unready, needed.isEmpty() || needed.contains(slot.name()), now, cache);
            Optional<Deadline> again = turn.take();
            if (again.isPresent()) {
                appointments.add(new Appointment(again.get(), turn));
                unsettled.add(slot.name());
                next = next.orSooner(again.get());
            }
        }
        slots.values().stream()
                .filter(slot -> !slot.awaited().isEmpty())
                .filter(slot -> surroundings.peers().isAnyAtWork(slot.awaited()) || slot.hasFallenBehind())
                .forEach(slot -> unsettled.add(slot.name()));
        if (!needed.equals(surroundings.peers().withAllAwaited(now.only()))) {
            unsettled.addAll(needed);
            pulse.wake();
        }
        // What is still mapped stays on record, in case the name comes back.
        slots.values()
                .removeIf(slot -> !survey.byName().containsKey(slot.name())
                        && slot.isVacant()
                        && slot.succession().keptMapped().isEmpty());

        tellProblems(survey);
        if (hints != null) {
            Set<Path> watched = directories.listed();
            slots.values().forEach(slot -> slot.attempts().directories().forEach(watched::add));
            hints.watch(watched);
        }
        unsettled.addAll(sources.endPass(prefix -> isNeeded(prefix, unsettled), surroundings.log()));
        pulse.endPass(unsettled);
        return next;
    }

    /** Tells whether a backend serves from a prefix because what goes before it has failed, or is still being tried. */
    private boolean isNeeded(Path prefix, Set<String> unsettled) {
        return slots.values().stream().anyMatch(slot -> {
            Candidate serving = slot.serving();
            return serving != null
                    && serving.path().startsWith(prefix)
                    && (unsettled.contains(slot.name())
                            || !Reasons.obstacles(slot).isEmpty());
        });
    }

    private void tellProblems(Survey survey) {
        Set<String> current = new LinkedHashSet<>();
        rejectedSettings()
                .ifPresent(why -> current.add(why
                        + (everConfigured
                                ? "; the last valid settings stay in force"
                                : "; the default settings are in force")));
        current.addAll(settings.problems());
        current.addAll(directories.problems());
        current.addAll(survey.problems());
        current.addAll(sources.problems());
        current.stream().filter(problem -> !problems.contains(problem)).forEach(surroundings.log()::warn);
        problems = current;
    }

    private void shutDown() throws IOException, InterruptedException {
        sources.close();
        if (hints != null) {
            hints.close();
        }
        Deadline limit = Deadline.in(STOP_LIMIT);
        Deadline hostsEnd = Deadline.in(HOST_STOP_LIMIT);
        List<String> inUse;
        do {
            pulse.beginPass();
            inUse = slots.values().stream()
                    .filter(slot -> !slot.stop())
                    .map(Slot::name)
                    .toList();
            pulse.endPass(Set.copyOf(inUse));
            if (!inUse.isEmpty()) {
                pulse.awaitWake(hostsEnd.hasPassed() ? limit : hostsEnd);
                if (hostsEnd.hasPassed()) {
                    slots.values().forEach(slot -> slot.succession().endProcesses());
                }
            }
        } while (!inUse.isEmpty() && !limit.hasPassed());
        if (!surroundings.background().stop(limit.remaining()) || !inUse.isEmpty()) {
            surroundings
                    .log()
                    .warn("Berth stops while work is still going on for " + Text.joinFew(inUse)
                            + "; that code stays mapped until it is done");
        }
        surroundings.sharedHeap().close();
        for (Cache cache : caches.values()) {
            cache.close();
        }
    }

    Settings settings() {
        return settings.withSourcePrefixes(sources.prefixesOfSettings());
    }

    Optional<String> rejectedSettings() {
        return Optional.ofNullable(settingsProblem);
    }

    Tensors tensors() {
        return surroundings.tensors();
    }

    Machine host() {
        return surroundings.host();
    }

    Pulse pulse() {
        return pulse;
    }

    /** Returns the names that are declared or still served, in order. */
    List<Slot> slots() {
        return slots.values().stream().filter(Slot::isListed).toList();
    }

    Optional<Slot> slot(String name) {
        return Optional.ofNullable(slots.get(name)).filter(Slot::isListed);
    }

    Set<String> problems() {
        return problems;
    }
}
