package io.berth.impl.inspect;

import io.berth.impl.declare.DropInPattern;
import io.berth.impl.find.Directories;
import io.berth.impl.find.Machine;
import io.berth.impl.find.Stamp;
import io.berth.impl.os.LibraryName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Tells from its file which shared objects a library is going to open. That is a guess, and one that it misses is still
 * copied when it is opened. Most libraries that import {@code dlopen} have none.
 *
 * <p>A shared object counts if the library's strings name it, or a directory of modules that holds it. A bare word may be in
 * a library by chance, so what lies in such a directory must also depend on the library.
 */
final class ExpectedModules {
    private static final int MAX_DEPTH = 3;
    private static final int MAX_ENTRIES = 4096;
    private static final int MIN_BEGINNING_CHARS = 5;
    private static final Pattern AFTER_THE_LETTERS = Pattern.compile("[^A-Za-z].*");

    private final Library opener;
    private final Tree tree;
    private final Machine machine;
    private final boolean ofDistribution;

    /** What lies beside the library, and in the library directories of its prefix. */
    private final Map<String, Path> near = new TreeMap<>();

    private final Set<String> named = new HashSet<>();
    private final Set<String> beginnings = new HashSet<>();
    private final Set<Path> absolute = new TreeSet<>();
    private final Set<Path> modules = new TreeSet<>();
    private final Set<Path> directories = new HashSet<>();

    ExpectedModules(Library opener, Tree tree, Machine machine) {
        this.opener = opener;
        this.tree = tree;
        this.machine = machine;
        ofDistribution = Machine.isDistributions(opener.real());
        Path prefix = Machine.prefixOf(opener.real());
        Directories listing = new Directories();
        Stream.of(opener.real().resolveSibling(""), prefix.resolve("lib"), prefix.resolve("lib64"))
                .distinct()
                .forEach(directory ->
                        listing.names(directory).forEach(name -> near.putIfAbsent(name, directory.resolve(name))));
        try {
            CStrings.forEach(opener, this::note);
        } catch (IOException changed) {
            // Its stamp shows that, and it is inspected again.
        }
        absolute.forEach(this::addAbsolute);
        near.forEach(this::addNear);
    }

    Set<Path> modules() {
        return modules;
    }

    /** Returns the directories in which another module may arrive. */
    Set<Path> directories() {
        return directories;
    }

    private void note(String text) {
        if (text.indexOf('/') < 0) {
            noteName(text);
            return;
        }
        Stream.of(text.split("/", -1)).forEach(this::noteName);
        // Any other path may lie on a file system that is slow to answer, as one of the build machine's may.
        LoaderPath.path(text)
                .map(Path::normalize)
                .filter(path -> Machine.isDistributions(path)
                        || (!ofDistribution
                                && Stream.of(opener.real(), opener.path())
                                        .map(Machine::prefixOf)
                                        .anyMatch(path::startsWith)))
                .forEach(absolute::add);
    }

    private void noteName(String name) {
        if (near.containsKey(name) || name.endsWith(".so")) {
            named.add(name);
        } else if (name.length() >= MIN_BEGINNING_CHARS
                && name.startsWith("lib")
                && (name.endsWith("-") || name.endsWith("_"))) {
            beginnings.add(name);
        }
    }

    private void addAbsolute(Path path) {
        if (isModuleDirectory(path)) {
            addAllIn(path, file -> true);
        } else if (isModule(path) && !machine.systemDirectories().contains(path.getParent())) {
            modules.add(path);
        }
    }

    private void addNear(String name, Path path) {
        boolean isNamed = named.contains(name);
        if (LibraryName.parse(name).isPresent()) {
            if ((isNamed || beginnings.stream().anyMatch(name::startsWith))
                    && isModule(path)
                    && ((isNamed && !ofDistribution) || dependsOnIt(path, true))) {
                modules.add(path);
            }
        } else if ((isNamed || isItsNamesake(name)) && isModuleDirectory(path)) {
            addAllIn(
                    path,
                    file -> (isNamed && named.contains(String.valueOf(file.getFileName())))
                            || dependsOnIt(file, isNamed));
        }
    }

    /** An interpreter builds the path of its modules from parts, and keeps them in a directory such as {@code python3.11}. */
    private boolean isItsNamesake(String directory) {
        return LibraryName.parse(opener.name())
                .map(LibraryName::base)
                .map(ExpectedModules::letters)
                .equals(Optional.of(letters(directory)));
    }

    private static String letters(String name) {
        return AFTER_THE_LETTERS.matcher(name).replaceFirst("");
    }

    private boolean isModuleDirectory(Path path) {
        Path real = Stamp.of(path).real();
        return real != null
                && Files.isDirectory(real)
                && !real.endsWith(DropInPattern.DIRECTORY)
                && Stream.concat(
                                machine.systemDirectories().stream(),
                                tree.libraries().stream().map(Library::real))
                        .noneMatch(each -> each.startsWith(real));
    }

    private boolean isModule(Path path) {
        String name = String.valueOf(path.getFileName());
        if (!name.contains(".so")
                || LibraryName.parse(name).isEmpty()
                || Sharing.isAlwaysCommon(name, List.of())
                || tree.byName().containsKey(name)) {
            return false;
        }
        Path real = Stamp.of(path).real();
        return real != null
                && tree.libraries().stream().noneMatch(library -> library.real().equals(real));
    }

    private void addAllIn(Path directory, Predicate<Path> counts) {
        Deque<Path> open = new ArrayDeque<>(List.of(directory));
        Directories listing = new Directories();
        for (int left = MAX_ENTRIES; left > 0 && !open.isEmpty(); ) {
            Path next = open.poll();
            for (String name : listing.names(next)) {
                Path entry = next.resolve(name);
                left--;
                if (isModule(entry) && counts.test(entry)) {
                    modules.add(entry);
                    directories.add(next);
                } else if (entry.getNameCount() - directory.getNameCount() < MAX_DEPTH && Files.isDirectory(entry)) {
                    open.add(entry);
                }
            }
        }
    }

    /** A file that takes the library's symbols without linking to it can only be its module. One that links to it may be its user. */
    private boolean dependsOnIt(Path file, boolean linkingCounts) {
        try {
            ElfFile module = ElfReader.read(file);
            boolean links = module.needed().stream()
                    .map(tree.byName()::get)
                    .anyMatch(needed -> opener.equals(needed) || tree.root().equals(needed));
            return links ? linkingCounts : !opener.exported(module.imports()).isEmpty();
        } catch (IOException | Malformed noLibrary) {
            return false;
        }
    }
}
