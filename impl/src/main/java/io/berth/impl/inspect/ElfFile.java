package io.berth.impl.inspect;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a shared library tells the loader.
 *
 * @param filters the libraries of {@code DT_FILTER}, whose symbols go before its own
 * @param auxiliaries those of {@code DT_AUXILIARY}, which do the same if they are there
 * @param versionsNeeded by the name of the library that must define them; weak ones are left out
 * @param imports its undefined symbols
 * @param nameOffsets where in the file each name of a library or a version is spelled
 * @param uniqueSymbols where the binding of each {@code STB_GNU_UNIQUE} symbol is
 * @param stackHeader a segment header that can say that the stack is not executable, if it has one
 * @param staticTlsBytes what it takes of the little thread-local storage that the loader has set aside
 */
public record ElfFile(
        @Nullable String soname,
        List<String> needed,
        List<String> filters,
        List<String> auxiliaries,
        @Nullable String rpath,
        @Nullable String runpath,
        Map<String, List<String>> versionsNeeded,
        Set<String> versionsDefined,
        Set<String> imports,
        Map<Long, String> nameOffsets,
        List<Long> uniqueSymbols,
        @Nullable SegmentHeader stackHeader,
        long staticTlsBytes,
        List<Segment> segments)
        implements Binary {
    /** A part of the file that the loader maps, at an address relative to where it puts the library. */
    public record Segment(long offset, long address, long size, boolean executable) {}

    /** The first two fields of a segment's header, and where it is. */
    public record SegmentHeader(long offset, int type, int flags) {}

    @Override
    public List<String> dependencies() {
        return Stream.of(needed, filters, auxiliaries).flatMap(List::stream).toList();
    }

    @Override
    public boolean canDoWithout(String dependency) {
        return auxiliaries.contains(dependency) && !needed.contains(dependency) && !filters.contains(dependency);
    }

    /** On x86-64, the loader takes a library that does not say otherwise to need one. */
    public boolean needsExecutableStack() {
        return stackHeader == null || stackHeader.type() != Elf.PT_GNU_STACK || (stackHeader.flags() & Elf.PF_X) != 0;
    }
}
