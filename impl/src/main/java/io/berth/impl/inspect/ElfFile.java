package io.berth.impl.inspect;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a shared library tells the loader.
 *
 * @param versionsNeeded by the name of the library that must define them; weak ones are left out
 * @param imports its undefined symbols
 * @param nameOffsets where in the file each name of a library or a version is spelled
 * @param uniqueSymbols where the binding of each {@code STB_GNU_UNIQUE} symbol is
 * @param stackHeader where a segment header can say that the stack is not executable, or -1
 */
public record ElfFile(
        @Nullable String soname,
        List<String> needed,
        @Nullable String rpath,
        @Nullable String runpath,
        Map<String, List<String>> versionsNeeded,
        Set<String> versionsDefined,
        Set<String> imports,
        Map<Long, String> nameOffsets,
        List<Long> uniqueSymbols,
        long stackHeader,
        List<Segment> segments)
        implements Binary {
    /** A part of the file that the loader maps, at an address relative to where it puts the library. */
    public record Segment(long offset, long address, long size, boolean executable) {}
}
