package io.berth.impl.inspect;

import io.berth.impl.os.Platform;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One file of a dependency tree.
 *
 * @param name by which it was first needed
 * @param path where it was found
 * @param real where that led when it was read
 * @param neededBy null for the candidate itself
 */
public record Library(
        String name,
        Path path,
        Path real,
        Binary binary,
        Sharing sharing,
        @Nullable Library neededBy) {
    /** Reads a file without its dependencies. Returns nothing unless it is a library that this process could load. */
    public static Optional<Library> readAlone(Path file) {
        try {
            Path real = file.toRealPath();
            if (!Files.isRegularFile(real)) {
                return Optional.empty();
            }
            Binary binary = Platform.current() == Platform.WINDOWS ? PeReader.read(real) : ElfReader.read(real);
            return Optional.of(
                    new Library(String.valueOf(file.getFileName()), file, real, binary, Sharing.PRIVATE, null));
        } catch (IOException | Malformed other) {
            return Optional.empty();
        }
    }

    public boolean isPrivate() {
        return sharing == Sharing.PRIVATE;
    }

    /** Only for code that knows the format. */
    public ElfFile elf() {
        return (ElfFile) binary;
    }

    /** Only for code that knows the format. */
    public PeFile pe() {
        return (PeFile) binary;
    }

    /** Reads the file again, and returns those of the symbols that it defines for others. */
    public Set<String> exported(Collection<String> symbols) throws IOException, Malformed {
        return binary instanceof PeFile ? PeReader.exported(real, symbols) : ElfReader.exported(real, symbols);
    }

    /** Reads the file again, and returns the functions that it exports. A DLL does not tell them from variables. */
    public Set<String> functions() throws IOException, Malformed {
        return binary instanceof PeFile ? Set.of() : ElfReader.functions(real);
    }

    /**
     * Reads an ELF file again, and returns the symbols that it defines and yet has the loader look up. A definition that
     * comes earlier in the search takes the place of its own.
     */
    public Set<String> ownReferences() throws IOException, Malformed {
        return ElfReader.ownReferences(real);
    }

    /** Tells whether it can open other libraries while it runs. */
    public boolean opensModules() {
        return binary.imports().contains("dlopen");
    }

    /** Returns its directories. A link into an installation means that installation, so the real one comes first. */
    Stream<Path> origins() {
        return Stream.of(real, path).map(file -> file.resolveSibling("")).distinct();
    }

    /** A tree has each file once, and comparing what was read of it would be slow. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Library library && library.real.equals(real);
    }

    @Override
    public int hashCode() {
        return real.hashCode();
    }

    @Override
    public String toString() {
        return real.toString();
    }
}
