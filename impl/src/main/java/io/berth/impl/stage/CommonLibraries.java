package io.berth.impl.stage;

import io.berth.impl.declare.Environment;
import io.berth.impl.find.Stamp;
import io.berth.impl.inspect.ElfStub;
import io.berth.impl.inspect.Library;
import io.berth.impl.inspect.Sharing;
import io.berth.impl.os.Platform;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Leads the loader to the inspected files of the libraries that are not copied, in a process that a copy shares.
 *
 * <p>They are needed by name, since a path would load a second one beside any that the process has. But a stub has one
 * search path for all its names, and {@code LD_LIBRARY_PATH} goes before that. So a name that means several files there
 * is needed by a stub of its own, whose search starts in the right directory.
 */
final class CommonLibraries {
    private static final List<Path> OF_THE_PROCESS =
            new Environment(Platform.LINUX, System.getenv()).directories(List.of(Platform.LINUX.loaderVariable()));

    private final List<Path> directories;

    CommonLibraries(Collection<Library> libraries) {
        directories = libraries.stream()
                .filter(library -> library.sharing() == Sharing.COMMON || library.sharing() == Sharing.RUNTIME)
                .map(library -> library.path().resolveSibling(""))
                .distinct()
                .toList();
    }

    String searchPath() {
        return Stream.concat(Stream.of("$ORIGIN"), directories.stream().map(Path::toString))
                .collect(Collectors.joining(":"));
    }

    boolean isAmbiguous(Library library) {
        return leadsTo(library, library.path().resolveSibling(library.name()))
                && Stream.concat(OF_THE_PROCESS.stream(), directories.stream())
                        .map(directory -> directory.resolve(library.name()))
                        .anyMatch(file -> Files.exists(file) && !leadsTo(library, file));
    }

    private static boolean leadsTo(Library library, Path file) {
        return library.real().equals(Stamp.of(file).real());
    }

    static Path writeStub(Library library, Path stub) throws IOException {
        return Files.write(
                stub,
                ElfStub.needing(
                        List.of(library.name()),
                        library.path().resolveSibling("").toString(),
                        true));
    }
}
