package io.berth.impl.find;

import io.berth.impl.declare.Declaration;
import io.berth.impl.declare.DropInPattern;
import io.berth.impl.declare.Settings;
import io.berth.impl.watch.Directories;
import io.berth.impl.watch.Stamp;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The search. Each of a declaration's libraries is looked for everywhere before the next is: in the declaration's own
 * prefix or bundle, the prefixes, {@code LD_LIBRARY_PATH}, then the system's directories.
 */
public final class Finder {
    /** A directory to search, or a file found there. */
    private record Place(Path path, @Nullable Path prefix) {}

    private final Host host;
    private final Settings settings;
    private final Directories directories;

    public Finder(Host host, Settings settings, Directories directories) {
        this.host = host;
        this.settings = settings;
        this.directories = directories;
    }

    /** Lines up the candidates of a name's declarations, which come in order of precedence. */
    public Plan plan(List<Declared> declarations) {
        List<Candidate> candidates = new ArrayList<>();
        Set<String> wanted = new LinkedHashSet<>();
        Set<Path> searched = new LinkedHashSet<>();
        Set<Path> seen = new HashSet<>();
        for (Declared declared : declarations) {
            Declaration declaration = declared.declaration();
            Path dropIn = declared.dropIn();
            if (declaration != null && dropIn != null) {
                searched.add(dropIn.resolveSibling(""));
                if (isNew(dropIn, seen)) {
                    candidates.add(dropIn(declared, declaration, dropIn, declarations));
                }
            } else if (declaration != null) {
                wanted.addAll(declaration.libraries());
                for (Place found : search(declaration.libraries(), declared.homes(), searched::add)) {
                    if (isNew(found.path(), seen)) {
                        candidates.add(
                                new Candidate(found.path(), declaration, declared.origin(), found.prefix(), null));
                    }
                }
            }
        }
        return new Plan(declarations, List.copyOf(candidates), List.copyOf(wanted), List.copyOf(searched));
    }

    /** Returns every match in order, a chain of links once. */
    public List<Path> find(List<String> libraries, List<Path> homes, Consumer<Path> searched) {
        Set<Path> seen = new HashSet<>();
        return search(libraries, homes, searched).stream()
                .map(Place::path)
                .filter(path -> isNew(path, seen))
                .toList();
    }

    private static boolean isNew(Path file, Set<Path> seen) {
        return seen.add(Objects.requireNonNullElse(Stamp.of(file).real(), file));
    }

    /** A drop-in cannot carry keys, so it takes those of the name's first declaration, and cannot slip past them. */
    private static Candidate dropIn(Declared dropIn, Declaration bare, Path file, List<Declared> all) {
        List<Declared> explicit =
                all.stream().filter(each -> each.dropIn() == null).toList();
        Declaration keys = explicit.stream()
                .map(Declared::declaration)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(bare);
        Optional<Declared> broken = explicit.stream()
                .filter(each -> each.declaration() == null && each.homes().equals(dropIn.homes()))
                .findFirst();
        return new Candidate(
                file,
                keys,
                dropIn.origin(),
                dropIn.homes().get(0),
                broken.map(Declared::problem).orElse(null));
    }

    private List<Place> search(List<String> libraries, List<Path> homes, Consumer<Path> searched) {
        List<Place> found = new ArrayList<>();
        for (String library : libraries) {
            boolean isPath = library.contains("/");
            String file = library.substring(library.lastIndexOf('/') + 1);
            for (Place place : isPath ? placesOfPath(Path.of(library), homes) : places(homes)) {
                searched.accept(place.path());
                for (Path directory : host.withLevels(place.path())) {
                    matches(directory, file)
                            .forEach(match -> found.add(new Place(directory.resolve(match), place.prefix())));
                }
            }
        }
        return found;
    }

    private List<Place> places(List<Path> homes) {
        Map<Path, Place> places = new LinkedHashMap<>();
        for (Path prefix :
                Stream.concat(homes.stream(), settings.prefixes().stream()).toList()) {
            List<Path> inPrefix = new ArrayList<>(host.libraryDirectories(prefix));
            if (homes.contains(prefix)) {
                inPrefix.add(0, prefix.resolve(DropInPattern.DIRECTORY));
            }
            inPrefix.forEach(directory -> places.putIfAbsent(directory, new Place(directory, prefix)));
        }
        Stream.concat(settings.libraryPath().stream(), host.systemDirectories().stream())
                .forEach(directory -> places.putIfAbsent(directory, new Place(directory, null)));
        return List.copyOf(places.values());
    }

    private List<Place> placesOfPath(Path library, List<Path> homes) {
        if (library.isAbsolute()) {
            return List.of(new Place(Objects.requireNonNullElse(library.getParent(), library), null));
        }
        return (homes.isEmpty() ? settings.prefixes() : homes)
                .stream()
                        .map(prefix -> new Place(
                                prefix.resolve(library).resolveSibling("").normalize(), prefix))
                        .toList();
    }

    private List<String> matches(Path directory, String library) {
        if (library.matches(".*\\.(so(\\..*)?|dll|dylib)")) {
            return directories.files(directory, library, library::equals);
        }
        List<String> matches = new ArrayList<>(versions(directory, "lib" + library + ".so"));
        if (library.startsWith("lib")) {
            matches.addAll(versions(directory, library + ".so"));
        }
        return matches;
    }

    private List<String> versions(Path directory, String unversioned) {
        return directories
                .files(
                        directory,
                        unversioned,
                        file -> LibraryName.parse(file)
                                .filter(name -> name.unversioned().equals(unversioned))
                                .isPresent())
                .stream()
                .flatMap(file -> LibraryName.parse(file).stream())
                .sorted(LibraryName.PREFERENCE)
                .map(LibraryName::toString)
                .toList();
    }
}
