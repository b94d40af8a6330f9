package io.berth.clients.bundle;

import io.berth.api.adapter.LibraryFile;
import io.berth.api.client.ClientRuntime;
import io.berth.api.dto.BackendDTO;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The library that a client asks for, and the rules by which it is known for a backend's.
 *
 * @param text a base name, a file name or a path
 * @param file what the client would load by itself, where that is known
 */
public record LibraryRequest(String text, Optional<LibraryFile> file) {
    public static LibraryRequest of(String text, ClientBundle client, ClientRuntime runtime) {
        Optional<Path> path = absolute(text)
                .or(() -> client.carried().stream()
                        .filter(own -> baseOf(own.toString()).equals(baseOf(text)))
                        .findFirst());
        return new LibraryRequest(text, path.flatMap(runtime::inspect));
    }

    private static Optional<Path> absolute(String text) {
        try {
            return Optional.of(Path.of(text)).filter(Path::isAbsolute);
        } catch (InvalidPathException e) {
            return Optional.empty();
        }
    }

    /** Tells whether it has the backend's name, or that of a library which the backend is declared with. */
    public boolean names(BackendDTO backend) {
        return Stream.concat(Stream.of(backend.name), backend.wanted.stream())
                .map(LibraryRequest::baseOf)
                .anyMatch(base -> bases().anyMatch(base::equals));
    }

    /** Tells whether it means another build of a library, or that very file. */
    public boolean means(LibraryFile library) {
        return basesOf(library).anyMatch(base -> bases().anyMatch(base::equals))
                || file.filter(own -> exportAlike(own, library)).isPresent();
    }

    private Stream<String> bases() {
        return Stream.concat(
                Stream.of(baseOf(text)), file.flatMap(LibraryFile::soname).map(LibraryRequest::baseOf).stream());
    }

    private static Stream<String> basesOf(LibraryFile library) {
        return Stream.concat(Stream.of(library.path().toString()), library.soname().stream())
                .map(LibraryRequest::baseOf);
    }

    /** Two libraries of one product may share helpers, so it takes most of the functions, and only JNI's where there are any. */
    static boolean exportAlike(LibraryFile one, LibraryFile other) {
        Set<String> ours = telling(one.functions());
        Set<String> theirs = telling(other.functions());
        long common = ours.stream().filter(theirs::contains).count();
        return common > 0 && 2 * common >= Math.max(ours.size(), theirs.size());
    }

    private static Set<String> telling(Set<String> functions) {
        boolean isJni = functions.stream().anyMatch(name -> name.startsWith("Java_"));
        return functions.stream()
                .filter(name -> isJni ? name.startsWith("Java_") : !name.matches("JNI_On.*|_init|_fini"))
                .collect(Collectors.toSet());
    }

    /** Leaves out the directory, {@code lib}, the extension and a version after that. */
    static String baseOf(String library) {
        return library.replaceFirst(".*[/\\\\]", "")
                .replaceFirst("(?i)\\.(so(\\.\\d+)*|dll|dylib)$", "")
                .replaceFirst("^lib(?=.)", "");
    }
}
