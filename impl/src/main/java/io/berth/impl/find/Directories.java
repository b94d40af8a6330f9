package io.berth.impl.find;

import io.berth.impl.support.Deadline;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Directories as the search sees them, each looked at once in a search, and listed only if it has changed.
 *
 * <p>A file that was found stays in view for the grace period after it vanishes, so it keeps its place among candidates
 * and declarations while it is being replaced. It stays for as long as its directory cannot be listed. One thread uses
 * this.
 */
public final class Directories {
    private Map<Path, Listing> listings = new HashMap<>();
    private Map<Path, Listing> earlier = Map.of();
    private final Set<Path> incidental = new HashSet<>();

    /** The files found so far. One that has vanished has the end of its grace. */
    private final Map<Path, NavigableMap<String, Optional<Deadline>>> found = new HashMap<>();

    /** Where each file led that the search has been given. What is in a file makes no difference to a search. */
    private final Map<Path, @Nullable Path> answered = new HashMap<>();

    private Duration grace = Duration.ZERO;

    void beginSearch(Duration newGrace) {
        grace = newGrace;
        found.keySet().retainAll(listings.keySet());
        earlier = listings;
        listings = new HashMap<>();
        incidental.clear();
        answered.clear();
    }

    /** Tells whether every question since the search began would get the same answer in this scan. */
    boolean areUnchanged() {
        for (Map.Entry<Path, @Nullable Path> file : answered.entrySet()) {
            Path real = file.getValue();
            // The grace of a file that has vanished ends without a sign.
            if (real == null || !real.equals(StampCache.at(file.getKey()).real())) {
                return false;
            }
        }
        boolean same = true;
        for (Map.Entry<Path, Listing> each : listings.entrySet()) {
            Listing now = Listing.of(each.getKey(), each.getValue());
            same &= now.showsTheSameAs(each.setValue(now));
        }
        return same;
    }

    /** For this search, neither watches a directory nor reports that it cannot be listed: it is not there for Berth. */
    public void markIncidental(Path directory) {
        incidental.add(directory);
    }

    /** Tells whether {@link #files} could return anything in this search. */
    public boolean mayHoldFiles(Path directory) {
        return listing(directory).exists() || found.containsKey(directory);
    }

    /** Returns the wanted names, sorted. Only those that begin a certain way, in any letter case, are tested. */
    public List<String> files(Path directory, String beginning, Predicate<String> wanted) {
        if (!mayHoldFiles(directory)) {
            return List.of();
        }
        Listing listing = listing(directory);
        NavigableMap<String, Optional<Deadline>> known = found.computeIfAbsent(directory, unused -> new TreeMap<>());
        String start = Listing.folded(beginning);
        String end = start + Character.MAX_VALUE;
        Set<String> keys = new TreeSet<>(listing.keys().subSet(start, end));
        keys.addAll(known.subMap(start, end).keySet());
        List<String> files = new ArrayList<>();
        for (String key : keys) {
            String name = Listing.name(key);
            if (!wanted.test(name)) {
                continue;
            }
            Path file = directory.resolve(name);
            if (listing.problem() != null || (listing.keys().contains(key) && !isGone(file))) {
                known.put(key, Optional.empty());
            } else {
                known.computeIfPresent(key, (unused, ends) -> ends.or(() -> Optional.of(Deadline.in(grace))));
                if (known.getOrDefault(key, Optional.empty())
                        .filter(Deadline::hasPassed)
                        .isPresent()) {
                    known.remove(key);
                }
            }
            if (known.containsKey(key)) {
                files.add(name);
                answered.put(file, StampCache.at(file).real());
            }
        }
        return files;
    }

    /** A link to nothing is gone. A file that cannot be reached may not be. */
    private static boolean isGone(Path file) {
        return !StampCache.at(file).exists() && Files.notExists(file);
    }

    /** Returns all that a directory holds. */
    public List<String> names(Path directory) {
        return listing(directory).keys().stream().map(Listing::name).toList();
    }

    /** Returns the real paths of the directories that could be listed, to be watched. */
    public Set<Path> listed() {
        return listings.entrySet().stream()
                .filter(each -> each.getValue().exists() && !incidental.contains(each.getKey()))
                .flatMap(each -> Stream.ofNullable(each.getValue().stamp().real()))
                .collect(Collectors.toSet());
    }

    /** Returns why directories could not be listed, leaving out those inside such a one. */
    public List<String> problems() {
        List<String> problems = new ArrayList<>();
        Path outer = null;
        for (Map.Entry<Path, Listing> each : new TreeMap<>(listings).entrySet()) {
            if (each.getValue().problem() != null
                    && !incidental.contains(each.getKey())
                    && (outer == null || !each.getKey().startsWith(outer))) {
                outer = each.getKey();
                problems.add(outer + ": cannot be listed: " + each.getValue().problem()
                        + "; what was found there keeps serving, and nothing new is seen until that is mended");
            }
        }
        return problems;
    }

    private Listing listing(Path directory) {
        return listings.computeIfAbsent(directory, unused -> Listing.of(directory, earlier.get(directory)));
    }
}
