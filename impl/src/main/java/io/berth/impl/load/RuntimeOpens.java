package io.berth.impl.load;

import io.berth.impl.find.Machine;
import io.berth.impl.inspect.Library;
import io.berth.impl.inspect.Sharing;
import io.berth.impl.os.Mappings;
import io.berth.impl.stage.Staged;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Notices libraries that a backend may have opened by itself. Those are no copies, and every generation shares them.
 *
 * <p>The loader does not tell who opened what. A library counts if the backend imports {@code dlopen} and nothing else
 * explains it: it was not there before the first backend, no backend links to it, and it is not the JVM's.
 */
public final class RuntimeOpens {
    private static final List<String> OPENING =
            List.of("dlopen", "LoadLibraryA", "LoadLibraryW", "LoadLibraryExA", "LoadLibraryExW");
    private static final Pattern LIBRARY = Pattern.compile("\\.so|\\.(?i:dll)$");
    private static final Set<String> EXPLAINED = ConcurrentHashMap.newKeySet();

    static {
        Mappings.read().regions().forEach(region -> EXPLAINED.add(region.file()));
    }

    private RuntimeOpens() {}

    /** Must come before the copy is opened. */
    static void aboutToLoad(Staged staged) {
        staged.tree().libraries().stream()
                .filter(library -> !library.isPrivate())
                .forEach(library -> EXPLAINED.add(library.real().toString()));
    }

    /** Returns all that a copy could have opened. */
    static SortedSet<String> anywhere(Staged staged) {
        return openers(staged)
                .limit(1)
                .flatMap(opener -> unexplained(staged))
                .map(Mappings.Region::file)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** Returns a file of its prefix that a loaded copy seems to have opened by itself. */
    public static Optional<String> inItsPrefix(Staged staged) {
        List<Path> directories = openers(staged)
                // Everything is in the distribution's prefix, whoever opened it.
                .filter(file -> !Machine.isDistributions(file))
                .flatMap(file -> Stream.of(
                        file.resolveSibling(""),
                        Machine.prefixOf(file).resolve("lib"),
                        Machine.prefixOf(file).resolve("lib64")))
                .toList();
        return directories.isEmpty()
                ? Optional.empty()
                : unexplained(staged)
                        .filter(region -> directories.stream().anyMatch(region::isUnder))
                        .findFirst()
                        .map(Mappings.Region::file);
    }

    private static Stream<Path> openers(Staged staged) {
        return staged.tree().privateLibraries().stream()
                .filter(library -> OPENING.stream().anyMatch(library.binary().imports()::contains))
                .map(Library::real);
    }

    private static Stream<Mappings.Region> unexplained(Staged staged) {
        Path java = Path.of(System.getProperty("java.home"));
        // runs/<run>/<copy>
        Path copies = staged.directory().resolve("../..").normalize();
        return Mappings.read().regions().stream()
                .filter(region -> region.executable()
                        && LIBRARY.matcher(region.fileName()).find())
                // The guard links to parts of the C library that a JVM may not have loaded.
                .filter(region -> !Sharing.isCRuntime(region.fileName(), false))
                .filter(region ->
                        !region.isUnder(java) && !region.isUnder(copies) && !EXPLAINED.contains(region.file()));
    }
}
