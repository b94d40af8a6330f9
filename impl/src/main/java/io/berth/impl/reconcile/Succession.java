package io.berth.impl.reconcile;

import io.berth.api.BackendProvider;
import io.berth.impl.find.LibraryName;
import io.berth.impl.load.NativeCode;
import io.berth.impl.process.Mappings;
import io.berth.impl.serve.Backend;
import io.berth.impl.serve.Generation;
import io.berth.impl.support.Deadline;
import io.berth.impl.support.Failure.Step;
import io.berth.impl.support.Refusal;
import io.berth.impl.support.Text;
import java.time.Duration;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicLong;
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
    private @Nullable Build previous;
    private @Nullable String rolledBackFrom;

    Succession(String name, Surroundings surroundings) {
        this.name = name;
        this.surroundings = surroundings;
    }

    /** Makes a build the active generation, and takes over its copy unless this throws. */
    void serve(Build build) throws Refusal, InterruptedException {
        Served latest = latest();
        long number = latest == null ? 1 : latest.generation().number() + 1;
        NativeCode code = new NativeCode(
                build.staged(),
                build.candidate().declaration(),
                build.verdict(),
                surroundings.linker(),
                surroundings.wake(),
                (mappings, why) -> staysMapped(build, mappings, why));
        Generation generation = new Generation(name, number, code, surroundings.background(), surroundings.wake());
        Served next = new Served(build, code, generation);
        if (!build.candidate().declaration().lazy()) {
            try {
                code.load();
            } catch (Refusal refusal) {
                Backend.discard(generation);
                throw refusal;
            }
        }
        Backend serving = backend;
        Served old = active;
        if (serving == null || old == null || publication == null) {
            start(next);
            return;
        }
        serving.swapTo(generation);
        rolledBackFrom = null;
        swaps.incrementAndGet();
        history.addFirst(next);
        active = next;
        drain(old);
        keepForRollback(old.build());
        surroundings.log().info(name + ": swapped to " + describe(next));
        publication.update(properties(next));
    }

    private void start(Served first) {
        Backend started = new Backend(name, first.generation(), surroundings.background(), surroundings.log());
        history.addFirst(first);
        active = first;
        // Before it is published: a consumer may look it up from inside the service event.
        backend = started;
        surroundings.log().info(name + ": serving " + describe(first));
        publication = surroundings.publisher().publish(started, properties(first));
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
            serving.withdraw();
            old.build().staged().release();
            keepForRollback(null);
        }
    }

    private void drain(Served old) {
        draining.put(old, new Draining(System.nanoTime(), false));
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

    private Map<String, Object> properties(Served served) {
        Map<String, Object> properties = new HashMap<>(Map.of(
                BackendProvider.NAME, name,
                BackendProvider.GENERATION, served.generation().number(),
                BackendProvider.LIBRARY, served.build().library().toString()));
        Stream.concat(
                        Stream.of(String.valueOf(served.build().library().getFileName())),
                        Stream.ofNullable(served.build().staged().tree().soname()))
                .map(LibraryName::parse)
                .flatMap(Optional::stream)
                .map(LibraryName::version)
                .filter(version -> !version.isEmpty())
                .findFirst()
                .ifPresent(version -> properties.put(BackendProvider.VERSION, version));
        return properties;
    }

    private static String describe(Served served) {
        return served.build().library() + " as generation "
                + served.generation().number();
    }

    /** Serves a new copy of the previous build. There is then nothing further back, and a reload is the way forward. */
    void rollBackTo(Build copy) throws Refusal, InterruptedException {
        serve(copy);
        rolledBackFrom = previous == null ? null : previous.identity();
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

    /** Returns the last generation that served, even if it has been withdrawn. */
    @Nullable
    Served latest() {
        return history.peekFirst();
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
