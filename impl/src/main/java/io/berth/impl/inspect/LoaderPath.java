package io.berth.impl.inspect;

import io.berth.impl.find.Host;
import io.berth.impl.process.Mappings;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a dependency is looked for: as the loader would, with the candidate's siblings before the system's directories.
 *
 * @param siblings the library directories of the candidate's prefix, and of its declaration's variables
 */
record LoaderPath(Host host, List<Path> libraryPath, List<Path> siblings, boolean besideNeeder) {
    /** Returns the directories in order, each with where it comes from. */
    Map<Path, String> of(String name, Library needer, boolean common) {
        Map<Path, String> places = new LinkedHashMap<>();
        if (Sharing.isCRuntime(name)) {
            host.systemDirectories().forEach(directory -> places.putIfAbsent(directory, ""));
        }
        if (needer.elf().runpath() == null) {
            for (Library each = needer; each != null; each = each.neededBy()) {
                if (each.elf().runpath() == null) {
                    expand(each.elf().rpath(), each).forEach(directory -> places.putIfAbsent(directory, " (RPATH)"));
                }
            }
        }
        libraryPath.forEach(directory -> places.putIfAbsent(directory, " (LD_LIBRARY_PATH)"));
        expand(needer.elf().runpath(), needer).forEach(directory -> places.putIfAbsent(directory, " (RUNPATH)"));
        if (besideNeeder) {
            Stream.concat(origins(needer), siblings.stream())
                    .filter(directory -> !host.systemDirectories().contains(directory))
                    .forEach(directory -> places.putIfAbsent(directory, ""));
        }
        host.systemDirectories().forEach(directory -> places.putIfAbsent(directory, ""));
        if (common) {
            Mappings.read().regions().stream()
                    .filter(region -> region.fileName().startsWith(name))
                    .forEach(region -> places.putIfAbsent(Path.of(region.file()).resolveSibling(""), " (loaded)"));
        }
        return places;
    }

    /** A relative entry would mean the working directory, which is no place to take code from. */
    Stream<Path> expand(@Nullable String entries, Library library) {
        return Stream.ofNullable(entries)
                .flatMap(all -> Stream.of(all.split(":", -1)))
                .map(entry -> entry.replaceAll("\\$\\{(ORIGIN|LIB|PLATFORM)}", "\\$$1")
                        .replace("$LIB", "lib/" + host.architecture() + "-linux-gnu")
                        .replace("$PLATFORM", host.architecture()))
                .flatMap(entry -> origins(library).map(origin -> entry.replace("$ORIGIN", origin.toString())))
                .flatMap(LoaderPath::path)
                .filter(Path::isAbsolute);
    }

    static Stream<Path> path(String text) {
        try {
            return Stream.of(Path.of(text));
        } catch (InvalidPathException e) {
            return Stream.empty();
        }
    }

    /** A link into an installation means that installation, so the real directory comes first. */
    private static Stream<Path> origins(Library library) {
        return Stream.of(library.real(), library.path())
                .map(file -> file.resolveSibling(""))
                .distinct();
    }
}
