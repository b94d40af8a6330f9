package io.berth.impl.reconcile;

import io.berth.impl.find.Observation;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** Which backends rest on each file, by its real path. Only the scanner's thread changes it. */
final class FileUsers {
    private final Map<Slot, List<Observation>> observations = new HashMap<>();

    /** By directory, and then by file. No map or set in it is empty. */
    private final Map<Path, Map<Path, Set<Slot>>> users = new ConcurrentHashMap<>();

    /** Replaces what a backend rests on. */
    void put(Slot slot, List<Observation> seen) {
        List<Observation> before = observations.getOrDefault(slot, List.of());
        if (before.equals(seen)) {
            return;
        }
        // The new ones come first, so that a file which stays in use is never without its user.
        Set<Path> files = filesOf(seen);
        files.forEach(file -> add(file, slot));
        filesOf(before).stream().filter(file -> !files.contains(file)).forEach(file -> remove(file, slot));
        observations.put(slot, seen);
    }

    void forget(Slot slot) {
        put(slot, List.of());
        observations.remove(slot);
    }

    /** Any thread may ask. */
    Collection<Slot> of(Path file) {
        return users.getOrDefault(directoryOf(file), Map.of()).getOrDefault(file, Set.of());
    }

    /** Returns the directories in which a change could concern a backend. */
    Set<Path> directories() {
        return users.keySet();
    }

    private void add(Path file, Slot slot) {
        users.computeIfAbsent(directoryOf(file), unused -> new ConcurrentHashMap<>())
                .computeIfAbsent(file, unused -> ConcurrentHashMap.newKeySet(1))
                .add(slot);
    }

    private void remove(Path file, Slot slot) {
        users.computeIfPresent(directoryOf(file), (directory, files) -> {
            files.computeIfPresent(file, (same, slots) -> slots.remove(slot) && slots.isEmpty() ? null : slots);
            return files.isEmpty() ? null : files;
        });
    }

    private static Set<Path> filesOf(List<Observation> seen) {
        return seen.stream().flatMap(Observation::files).collect(Collectors.toSet());
    }

    private static Path directoryOf(Path file) {
        Path parent = file.getParent();
        return parent == null ? file : parent;
    }
}
