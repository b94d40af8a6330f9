package io.berth.impl.inspect;

import io.berth.impl.find.Machine;
import io.berth.impl.os.Mappings;
import io.berth.impl.support.Failure.Step;
import io.berth.impl.support.Refusal;
import io.berth.impl.support.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * glibc's rules. A dependency is looked for as the loader would,
 * with the candidate's siblings before the system's directories.
 *
 * @param siblings the library directories of the candidate's prefix, and of its declaration's variables
 * @param ownProcess whether the candidate will have a process to itself
 */
record LoaderPath(
        Machine machine, List<Path> libraryPath, List<Path> siblings, boolean besideNeeder, boolean ownProcess)
        implements LoaderRules {
    static final String C_LIBRARY = "libc.so.6";

    @Override
    public Binary read(Path real) throws IOException, Malformed {
        return ElfReader.read(real);
    }

    @Override
    public boolean isForeign(Path file) {
        return ElfReader.isForeign(file);
    }

    @Override
    public List<String> scriptTargets(Path file) throws IOException, Malformed {
        return ElfReader.scriptTargets(file);
    }

    @Override
    public String nameOf(Path file) {
        return String.valueOf(file.getFileName());
    }

    @Override
    public Stream<Path> spelledOut(String name, Library needer) {
        return expand(name, needer);
    }

    @Override
    public boolean isSystems(Path real) {
        return Machine.isDistributions(real);
    }

    @Override
    public Sharing sharing(String name, Path real, List<String> declaredShared) {
        return Sharing.of(name, real, declaredShared, ownProcess);
    }

    @Override
    public Map<Path, String> places(String name, Library needer, boolean common) {
        Map<Path, String> places = new LinkedHashMap<>();
        if (Sharing.isCRuntime(name, ownProcess)) {
            machine.systemDirectories().forEach(directory -> places.putIfAbsent(directory, ""));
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
            Stream.concat(needer.origins(), siblings.stream())
                    .filter(directory -> !machine.systemDirectories().contains(directory))
                    .forEach(directory -> places.putIfAbsent(directory, ""));
        }
        machine.systemDirectories().forEach(directory -> places.putIfAbsent(directory, ""));
        if (common && !ownProcess) {
            Mappings.read().regions().stream()
                    .filter(region -> region.fileName().startsWith(name))
                    .forEach(region -> places.putIfAbsent(Path.of(region.file()).resolveSibling(""), " (loaded)"));
        }
        return places;
    }

    /** A relative entry would mean the working directory, which is no place to take code from. */
    private Stream<Path> expand(@Nullable String entries, Library library) {
        return Stream.ofNullable(entries)
                .flatMap(all -> Stream.of(all.split(":", -1)))
                .map(entry -> entry.replaceAll("\\$\\{(ORIGIN|LIB|PLATFORM)}", "\\$$1")
                        .replace("$PLATFORM", machine.architecture()))
                .map(entry -> entry.contains("$LIB") ? entry.replace("$LIB", lib()) : entry)
                .flatMap(entry -> library.origins().map(origin -> entry.replace("$ORIGIN", origin.toString())))
                .flatMap(LoaderPath::path)
                .filter(Path::isAbsolute);
    }

    /** glibc is built with its own directory as {@code $LIB}: {@code lib64} on Fedora, and two names on Debian. */
    private String lib() {
        return machine.systemDirectories().stream()
                .filter(directory ->
                        Files.exists(directory.resolve(C_LIBRARY)) && !isForeign(directory.resolve(C_LIBRARY)))
                .map(directory -> String.valueOf(directory.getFileName()))
                .map(name -> name.contains("-linux-") ? "lib/" + name : name)
                .findFirst()
                .orElse("lib");
    }

    static Stream<Path> path(String text) {
        try {
            return Stream.of(Path.of(text));
        } catch (InvalidPathException e) {
            return Stream.empty();
        }
    }

    @Override
    public void requireSatisfied(Library needer, Tree tree) throws Refusal {
        for (Map.Entry<String, List<String>> need :
                needer.elf().versionsNeeded().entrySet()) {
            Library definer = tree.byName().get(need.getKey());
            // The loader only warns of a library that defines no versions at all.
            if (definer == null || definer.elf().versionsDefined().isEmpty()) {
                continue;
            }
            List<String> lacking = need.getValue().stream()
                    .filter(version -> !definer.elf().versionsDefined().contains(version))
                    .toList();
            if (!lacking.isEmpty()) {
                throw Step.INSPECT.unloadable(
                        "needs symbol version " + Text.join(lacking) + " of " + need.getKey()
                                + TreeBuilder.through(needer) + ", which " + definer.path() + " does not define",
                        Sharing.isCRuntime(need.getKey(), true)
                                ? "it was built for a newer glibc: install a build for this system, or build it here"
                                : "install a newer " + need.getKey() + ", or rebuild against this one");
            }
        }
    }
}
