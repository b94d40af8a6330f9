package io.berth.impl.probe;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What is known of a library that passed its probe.
 *
 * @param unloads whether the child lived through unloading it
 * @param released the hooks that unloading it removed, by their names
 * @param sign what it did while loading that shows a need for a process of its own
 */
public record Verdict(boolean unloads, Set<String> released, Optional<String> sign) {
    static Verdict of(List<String> lines) {
        return new Verdict(
                Boolean.parseBoolean(lines.get(0)),
                Set.copyOf(lines.subList(2, lines.size())),
                Optional.of(lines.get(1)).filter(sign -> !sign.isEmpty()));
    }

    List<String> lines() {
        return Stream.concat(Stream.of(Boolean.toString(unloads), sign.orElse("")), released.stream())
                .toList();
    }
}
