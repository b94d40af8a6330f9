package io.berth.impl.status;

import io.berth.impl.kind.Served;
import io.berth.impl.os.Mappings;
import io.berth.impl.serve.Retirement;
import io.berth.impl.support.Log;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** Takes one backend's events, logs them, and keeps what the status needs of them. Any thread may use it. */
public final class Journal {
    private static final int MAX_RETIRED_SHOWN = 8;

    /** One generation that has served, and what is left of it if it has retired. */
    record Row(Served generation, Optional<Retirement> retirement) {}

    /**
     * The events so far.
     *
     * @param generations newest first
     * @param keptMapped the mappings of all retired generations that stayed
     */
    record Summary(
            Optional<Served> active,
            List<Row> generations,
            long swaps,
            long failures,
            long crashes,
            List<Mappings> keptMapped) {}

    private final EventLog log;

    // Guarded by this. A generation that crashes at once can retire before it is known to have served.
    private final List<Served> generations = new ArrayList<>();
    private final Map<Served, Retirement> retired = new WeakHashMap<>();
    private final Map<Served, Instant> supersededAt = new HashMap<>();
    private final Set<Mappings> keptMapped = new HashSet<>();
    private @Nullable Served active;
    private long swaps;
    private long failures;
    private long crashes;

    public Journal(String name, Log log) {
        this.log = new EventLog(name, log);
    }

    /** If the heap is full this throws, and an activation or a retirement may then be given again. */
    public void record(Event event) {
        apply(event);
        log.write(event.change());
    }

    private synchronized void apply(Event event) {
        Event.Change change = event.change();
        if (change instanceof Event.Activated activated
                && !activated.generation().equals(active)) {
            noteSuperseded(event.time());
            generations.add(0, activated.generation());
            active = activated.generation();
            swaps += activated.swap() ? 1 : 0;
        } else if (change instanceof Event.Withdrawn) {
            noteSuperseded(event.time());
            active = null;
        } else if (change instanceof Event.Retired end) {
            retired.put(end.generation(), end.outcome());
            supersededAt.remove(end.generation());
            if (end.outcome().keptBecause() != null) {
                keptMapped.add(end.generation().code().mappings());
            }
            generations.removeAll(generations.stream()
                    .filter(retired::containsKey)
                    .skip(MAX_RETIRED_SHOWN)
                    .toList());
        } else if (change instanceof Event.LeasesOverdue overdue) {
            supersededAt.remove(overdue.generation());
        } else if (change instanceof Event.Crashed crash && !crash.draining()) {
            crashes++;
        } else if (change instanceof Event.Refused refusal && refusal.failure().isFault()) {
            failures++;
        }
    }

    private synchronized void noteSuperseded(Instant time) {
        if (active != null && !retired.containsKey(active)) {
            supersededAt.put(active, time);
        }
    }

    /** Returns the generations that were superseded longer ago than a limit, and have not been reported or retired since. */
    public synchronized List<Served> supersededFor(Duration limit) {
        return supersededAt.isEmpty()
                ? List.of()
                : supersededAt.entrySet().stream()
                        .filter(each -> each.getValue().plus(limit).isBefore(Instant.now()))
                        .map(Map.Entry::getKey)
                        .toList();
    }

    public synchronized boolean hasKeptMappings() {
        return !keptMapped.isEmpty();
    }

    synchronized Summary summary() {
        List<Row> rows = generations.stream()
                .map(each -> new Row(each, Optional.ofNullable(retired.get(each))))
                .toList();
        return new Summary(Optional.ofNullable(active), rows, swaps, failures, crashes, List.copyOf(keptMapped));
    }
}
