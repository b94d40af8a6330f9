package io.berth.impl.declare;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/** The ranges that consumers want now. Any thread may use it. */
public final class Needs {
    private record Held(List<Need> needs, BooleanSupplier isOver) {}

    private final Map<Object, Held> byHolder = new ConcurrentHashMap<>();
    private final Runnable changed;

    public Needs(Runnable changed) {
        this.changed = changed;
    }

    /** Replaces what a holder wants, until a condition is true. */
    public void put(Object holder, List<Need> needs, BooleanSupplier isOver) {
        byHolder.put(holder, new Held(needs, isOver));
        changed.run();
    }

    /** Keeps a holder's ranges until a condition is true. Its wires no longer count, since it may come back with others. */
    public void leave(Object holder, BooleanSupplier isOver) {
        byHolder.computeIfPresent(
                holder,
                (unused, held) -> new Held(
                        held.needs().stream()
                                .map(need -> Need.unwired(need.key(), need.consumers()))
                                .toList(),
                        isOver));
        changed.run();
    }

    /** Returns one for each key. */
    public Collection<Need> current() {
        byHolder.values().removeIf(held -> held.isOver().getAsBoolean());
        return byHolder.values().stream()
                .flatMap(held -> held.needs().stream())
                .collect(Collectors.toMap(Need::key, need -> need, Need::and))
                .values();
    }
}
