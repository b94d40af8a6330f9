package io.berth.impl.inspect;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Reads a library's headers, dynamic section and symbol table, and none of its code or data. */
final class ElfReader {
    private static final int MAX_DYNAMIC_ENTRIES = 4096;
    private static final int MAX_VERSIONS = 16_384;
    private static final int MAX_SYMBOLS = 4_000_000;

    private final PagedFile file;
    private final FileLayout layout;
    private final Map<Long, Long> tags = new HashMap<>();

    /** The indexes of libraries' names, by the tags that may be repeated. */
    private final Map<Long, List<Long>> libraryIndexes = new HashMap<>();

    private final Map<Long, String> nameOffsets = new HashMap<>();
    private final long strings;
    private final long stringsSize;
    private final long symbols;
    private int versionsRead;

    private ElfReader(PagedFile file) throws IOException, Malformed {
        this.file = file;
        layout = new FileLayout(file);
        readDynamicSection();
        if ((tags.getOrDefault(Elf.DT_FLAGS_1, 0L) & Elf.DF_1_PIE) != 0) {
            throw FileLayout.executable();
        }
        if (!tags.containsKey(Elf.DT_STRTAB) || !tags.containsKey(Elf.DT_SYMTAB)) {
            throw Malformed.zeroTail("dynamic section");
        }
        strings = table(Elf.DT_STRTAB);
        stringsSize = tags.getOrDefault(Elf.DT_STRSZ, 0L);
        symbols = table(Elf.DT_SYMTAB);
    }

    static ElfFile read(Path path) throws IOException, Malformed {
        return PagedFile.read(path, file -> new ElfReader(file).describe());
    }

    static Set<String> exported(Path path, Collection<String> names) throws IOException, Malformed {
        return names.isEmpty()
                ? Set.of()
                : PagedFile.read(path, file -> Binary.among(names, new ElfReader(file)::exports));
    }

    static Set<String> functions(Path path) throws IOException, Malformed {
        return PagedFile.read(path, file -> new ElfReader(file).functions());
    }

    static Set<String> ownReferences(Path path) throws IOException, Malformed {
        return PagedFile.read(path, file -> new ElfReader(file).ownReferences());
    }

    /** Returns the libraries that a linker script names, and nothing for any other file. */
    static List<String> scriptTargets(Path path) throws IOException, Malformed {
        return PagedFile.read(
                path,
                file -> file.size() >= Integer.BYTES && file.u32(0) == Elf.MAGIC
                        ? List.of()
                        : OtherFormats.scriptTargets(file.head(OtherFormats.HEAD_BYTES)));
    }

    /** Tells whether this is a library for another machine, which the loader passes over in a search. */
    static boolean isForeign(Path path) {
        return PagedFile.passes(
                path,
                file -> file.u32(0) == Elf.MAGIC
                        && (file.u8(4) == 1 || (file.u16(18) != 0 && file.u16(18) != Elf.OUR_MACHINE)));
    }

    private void readDynamicSection() throws IOException, Malformed {
        for (int i = 0; (i + 1L) * Elf.DYNAMIC_BYTES <= layout.dynamicSize(); i++) {
            if (i == MAX_DYNAMIC_ENTRIES) {
                throw Malformed.pastLimit("dynamic entries", MAX_DYNAMIC_ENTRIES);
            }
            long entry = layout.dynamicOffset() + (long) i * Elf.DYNAMIC_BYTES;
            long tag = file.u64(entry);
            if (tag == Elf.DT_NULL) {
                return;
            } else if (tag == Elf.DT_NEEDED || tag == Elf.DT_FILTER || tag == Elf.DT_AUXILIARY) {
                libraryIndexes.computeIfAbsent(tag, unused -> new ArrayList<>()).add(file.u64(entry + 8));
            } else {
                tags.put(tag, file.u64(entry + 8));
            }
        }
    }

    private List<String> libraries(long tag) throws IOException, Malformed {
        List<String> names = new ArrayList<>();
        for (long index : libraryIndexes.getOrDefault(tag, List.of())) {
            names.add(name(index));
        }
        return names;
    }

    private ElfFile describe() throws IOException, Malformed {
        List<String> needed = libraries(Elf.DT_NEEDED);
        Set<String> imports = new HashSet<>();
        List<Long> unique = new ArrayList<>();
        for (long i = 1, count = symbolCount(); i < count; i++) {
            long symbol = symbols + i * Elf.SYMBOL_BYTES;
            if (binding(symbol) == Elf.STB_GNU_UNIQUE) {
                unique.add(symbol + 4);
            } else if (binding(symbol) != Elf.STB_LOCAL && !isDefined(symbol)) {
                imports.add(string(file.u32(symbol)));
            }
        }
        Long soname = tags.get(Elf.DT_SONAME);
        return new ElfFile(
                soname == null ? null : name(soname),
                needed,
                libraries(Elf.DT_FILTER),
                libraries(Elf.DT_AUXILIARY),
                text(Elf.DT_RPATH),
                text(Elf.DT_RUNPATH),
                versionsNeeded(),
                versionsDefined(),
                imports,
                nameOffsets,
                unique,
                layout.stackHeader(),
                (tags.getOrDefault(Elf.DT_FLAGS, 0L) & Elf.DF_STATIC_TLS) != 0 ? layout.tlsBytes() : 0,
                layout.segments());
    }

    private Map<String, List<String>> versionsNeeded() throws IOException, Malformed {
        Map<String, List<String>> needs = new LinkedHashMap<>();
        for (long need = table(Elf.DT_VERNEED); need != 0; need = next(need, 12)) {
            List<String> versions = needs.computeIfAbsent(name(file.u32(need + 4)), unused -> new ArrayList<>());
            for (long version = next(need, 8); version != 0; version = next(version, 12)) {
                String name = name(file.u32(version + 8));
                if ((file.u16(version + 4) & Elf.VER_FLG_WEAK) == 0) {
                    versions.add(name);
                }
            }
        }
        return needs;
    }

    private Set<String> versionsDefined() throws IOException, Malformed {
        Set<String> versions = new HashSet<>();
        for (long definition = table(Elf.DT_VERDEF); definition != 0; definition = next(definition, 16)) {
            versions.add(name(file.u32(definition + file.u32(definition + 12))));
        }
        return versions;
    }

    /** Follows a relative link of a version table. Returns zero at the end. */
    private long next(long entry, int linkField) throws IOException, Malformed {
        if (++versionsRead > MAX_VERSIONS) {
            throw Malformed.pastLimit("symbol versions", MAX_VERSIONS);
        }
        long distance = file.u32(entry + linkField);
        return distance == 0 ? 0 : entry + distance;
    }

    private Set<String> functions() throws IOException, Malformed {
        Set<String> names = new TreeSet<>();
        for (long index = symbolCount() - 1; index > 0; index--) {
            long symbol = symbols + index * Elf.SYMBOL_BYTES;
            if (isDefined(symbol) && binding(symbol) != Elf.STB_LOCAL && (file.u8(symbol + 4) & 0xf) == Elf.STT_FUNC) {
                names.add(string(file.u32(symbol)));
            }
        }
        return names;
    }

    /** A weak definition is meant to give way to another, as a C++ template's is. */
    private Set<String> ownReferences() throws IOException, Malformed {
        BitSet referenced = new BitSet();
        addReferenced(Elf.DT_RELA, Elf.DT_RELASZ, tags.getOrDefault(Elf.DT_RELACOUNT, 0L), referenced);
        addReferenced(Elf.DT_JMPREL, Elf.DT_PLTRELSZ, 0, referenced);
        Set<String> names = new TreeSet<>();
        for (int index = referenced.nextSetBit(1); index >= 0; index = referenced.nextSetBit(index + 1)) {
            long symbol = symbols + (long) index * Elf.SYMBOL_BYTES;
            if (isDefined(symbol) && binding(symbol) == Elf.STB_GLOBAL) {
                names.add(string(file.u32(symbol)));
            }
        }
        return names;
    }

    private void addReferenced(long tableTag, long sizeTag, long first, BitSet referenced)
            throws IOException, Malformed {
        long count = tags.getOrDefault(sizeTag, 0L) / Elf.RELOCATION_BYTES;
        long table = count > 0 ? table(tableTag) : 0;
        for (long i = Math.max(0, first); i < count; i++) {
            referenced.set((int) withinSymbolLimit(file.u32(table + i * Elf.RELOCATION_BYTES + 12)));
        }
    }

    private long symbolCount() throws IOException, Malformed {
        long count = layout.symbolCount();
        if (count < 0 && tags.containsKey(Elf.DT_HASH)) {
            count = file.u32(table(Elf.DT_HASH) + 4);
        } else if (count < 0 && tags.containsKey(Elf.DT_GNU_HASH)) {
            GnuHash hash = gnuHash();
            long last = 0;
            for (long bucket = 0; bucket < hash.bucketCount(); bucket++) {
                last = Math.max(last, file.u32(hash.buckets() + 4 * bucket));
            }
            while (last >= hash.first() && last <= MAX_SYMBOLS && (file.u32(hash.chain(last)) & 1) == 0) {
                last++;
            }
            count = Math.max(last + 1, hash.first());
        }
        return withinSymbolLimit(count);
    }

    private boolean exports(String name) throws IOException, Malformed {
        byte[] bytes = name.getBytes(StandardCharsets.UTF_8);
        if (!tags.containsKey(Elf.DT_GNU_HASH)) {
            return tags.containsKey(Elf.DT_HASH) && exportsBySystemVHash(name, bytes);
        }
        GnuHash table = gnuHash();
        int hash = 5381;
        for (byte each : bytes) {
            hash = hash * 33 + Byte.toUnsignedInt(each);
        }
        long index = file.u32(table.buckets() + 4 * (Integer.toUnsignedLong(hash) % table.bucketCount()));
        for (boolean more = index != 0 && index >= table.first(); more; index++) {
            int chained = (int) file.u32(table.chain(withinSymbolLimit(index)));
            if ((chained | 1) == (hash | 1) && isExport(index, name)) {
                return true;
            }
            more = (chained & 1) == 0;
        }
        return false;
    }

    private boolean exportsBySystemVHash(String name, byte[] bytes) throws IOException, Malformed {
        long table = table(Elf.DT_HASH);
        long bucketCount = Math.max(1, file.u32(table));
        int hash = 0;
        for (byte each : bytes) {
            hash = (hash << 4) + Byte.toUnsignedInt(each);
            hash = (hash ^ ((hash & 0xf0000000) >>> 24)) & 0x0fffffff;
        }
        long index = file.u32(table + 8 + 4 * (hash % bucketCount));
        for (long left = withinSymbolLimit(file.u32(table + 4)); index != 0 && left > 0; left--) {
            if (isExport(index, name)) {
                return true;
            }
            index = file.u32(table + 8 + 4 * (bucketCount + index));
        }
        return false;
    }

    /** @param first the index of the first symbol that is hashed */
    private record GnuHash(long buckets, long bucketCount, long first) {
        long chain(long symbol) {
            return buckets + 4 * (bucketCount + symbol - first);
        }
    }

    private GnuHash gnuHash() throws IOException, Malformed {
        long table = table(Elf.DT_GNU_HASH);
        long bucketCount = withinSymbolLimit(Math.max(1, file.u32(table)));
        return new GnuHash(table + 16 + 8 * file.u32(table + 8), bucketCount, file.u32(table + 4));
    }

    private static long withinSymbolLimit(long count) throws Malformed {
        if (count > MAX_SYMBOLS) {
            throw Malformed.pastLimit("dynamic symbols", MAX_SYMBOLS);
        }
        return count;
    }

    private boolean isExport(long index, String name) throws IOException, Malformed {
        long symbol = symbols + index * Elf.SYMBOL_BYTES;
        return isDefined(symbol)
                && binding(symbol) != Elf.STB_LOCAL
                && string(file.u32(symbol)).equals(name);
    }

    private int binding(long symbol) throws IOException, Malformed {
        return file.u8(symbol + 4) >> 4;
    }

    private boolean isDefined(long symbol) throws IOException, Malformed {
        return file.u16(symbol + 6) != 0;
    }

    /** Returns the offset of the table that a tag points to, or zero if there is none. */
    private long table(long tag) throws Malformed {
        Long address = tags.get(tag);
        return address == null ? 0 : layout.offsetOf(address);
    }

    private @Nullable String text(long tag) throws IOException, Malformed {
        Long index = tags.get(tag);
        return index == null ? null : string(index);
    }

    private String name(long index) throws IOException, Malformed {
        String name = string(index);
        nameOffsets.put(strings + index, name);
        return name;
    }

    private String string(long index) throws IOException, Malformed {
        return file.name(strings + index, index < 0 ? Long.MIN_VALUE : strings + stringsSize);
    }
}
