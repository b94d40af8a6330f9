package io.berth.impl.watch;

import io.berth.impl.support.Deadline;
import io.berth.impl.support.Text;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Directories as the search sees them, each listed once in a pass.
 *
 * <p>A file that was found stays in view for the grace period after it vanishes, so it keeps its place among candidates
 * and declarations while it is being replaced. It stays for as long as its directory cannot be listed. One thread uses
 * this.
 */
public final class Directories {
    private record Listing(
            NavigableSet<String> names,
            boolean exists,
            @Nullable String problem) {}

    private final Map<Path, Listing> listings = new HashMap<>();

    /** The files found so far. One that has vanished has the end of its grace. */
    private final Map<Path, NavigableMap<String, Optional<Deadline>>> found = new HashMap<>();

    private Duration grace = Duration.ZERO;

    public void beginPass(Duration newGrace) {
        grace = newGrace;
        found.keySet().retainAll(listings.keySet());
        listings.clear();
    }

    /** Returns the wanted names that begin a certain way, sorted. */
    public List<String> files(Path directory, String beginning, Predicate<String> wanted) {
        Listing listing = listing(directory);
        if (!listing.exists() && !found.containsKey(directory)) {
            return List.of();
        }
        NavigableMap<String, Optional<Deadline>> known = found.computeIfAbsent(directory, unused -> new TreeMap<>());
        String end = beginning + Character.MAX_VALUE;
        Set<String> names = new TreeSet<>(listing.names().subSet(beginning, end));
        names.addAll(known.subMap(beginning, end).keySet());
        List<String> files = new ArrayList<>();
        for (String name : names) {
            if (!wanted.test(name)) {
                continue;
            }
            if (listing.problem() != null
                    || (listing.names().contains(name) && !Files.notExists(directory.resolve(name)))) {
                known.put(name, Optional.empty());
            } else {
                known.computeIfPresent(name, (unused, ends) -> ends.or(() -> Optional.of(Deadline.in(grace))));
                if (known.getOrDefault(name, Optional.empty())
                        .filter(Deadline::hasPassed)
                        .isPresent()) {
                    known.remove(name);
                }
            }
            if (known.containsKey(name)) {
                files.add(name);
            }
        }
        return files;
    }

    /** Returns all that a directory holds. */
    public Set<String> names(Path directory) {
        return listing(directory).names();
    }

    /** Returns the directories that this pass could list. */
    public Set<Path> listed() {
        return listings.entrySet().stream()
                .filter(each -> each.getValue().exists())
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    }

    /** Returns why directories could not be listed in this pass, leaving out those inside such a one. */
    public List<String> problems() {
        List<String> problems = new ArrayList<>();
        Path outer = null;
        for (Map.Entry<Path, Listing> each : new TreeMap<>(listings).entrySet()) {
            if (each.getValue().problem() != null
                    && (outer == null || !each.getKey().startsWith(outer))) {
                outer = each.getKey();
                problems.add(outer + ": cannot be listed: " + each.getValue().problem()
                        + "; what was found there keeps serving, and nothing new is seen until that is mended");
            }
        }
        return problems;
    }

    private Listing listing(Path directory) {
        return listings.computeIfAbsent(directory, Directories::list);
    }

    private static Listing list(Path directory) {
        NavigableSet<String> names = new TreeSet<>();
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(directory)) {
            entries.forEach(entry -> names.add(String.valueOf(entry.getFileName())));
            // The JVM could not decode these names, so it could not open them either.
            names.removeIf(name -> name.indexOf('\ufffd') >= 0);
            return new Listing(names, true, null);
        } catch (NoSuchFileException | NotDirectoryException e) {
            return new Listing(names, false, null);
        } catch (IOException e) {
            return new Listing(new TreeSet<>(), false, Text.of(e));
        } catch (DirectoryIteratorException e) {
            return new Listing(new TreeSet<>(), false, Text.of(Objects.requireNonNull(e.getCause())));
        }
    }
}
