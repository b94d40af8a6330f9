package io.berth.impl.inspect;

import io.berth.impl.elf.ElfFile;
import java.nio.file.Path;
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
        ElfFile elf,
        Sharing sharing,
        @Nullable Library neededBy) {
    public boolean isPrivate() {
        return sharing == Sharing.PRIVATE;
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
