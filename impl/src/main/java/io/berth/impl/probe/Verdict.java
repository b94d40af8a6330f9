package io.berth.impl.probe;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What is known of a library that passed its probe.
 *
 * @param unloads whether the child lived through unloading it
 * @param released the hooks that unloading it removed, by their names
 */
public record Verdict(boolean unloads, Set<String> released) {
    static Verdict of(List<String> lines) {
        return new Verdict(Boolean.parseBoolean(lines.get(0)), Set.copyOf(lines.subList(1, lines.size())));
    }

    List<String> lines() {
        return Stream.concat(Stream.of(Boolean.toString(unloads)), released.stream())
                .toList();
    }
}
