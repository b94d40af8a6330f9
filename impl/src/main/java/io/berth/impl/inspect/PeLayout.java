package io.berth.impl.inspect;

import io.berth.impl.os.Platform;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The headers and sections of a 64-bit DLL, checked to be for this machine and to be all there. */
final class PeLayout {
    static final int EXPORTS = 0;
    static final int IMPORTS = 1;
    private static final int CERTIFICATES = 4;
    private static final int RELOCATIONS = 5;

    private static final int DOS_MAGIC = 0x5a4d;
    private static final int DOS_HEADER_BYTES = 64;
    private static final long PE_MAGIC = 0x4550;
    private static final int FILE_HEADER_BYTES = 24;
    private static final int PE32_PLUS = 0x20b;
    private static final int IS_DLL = 0x2000;
    private static final int DIRECTORIES_AT = 112;
    private static final int SECTION_BYTES = 40;
    private static final int BLOCK_HEADER_BYTES = 8;
    private static final int MAX_SECTIONS = 256;

    private static final Map<Integer, String> MACHINES =
            Map.of(0x14c, "x86", 0x1c4, "arm", 0x8664, "x86-64", 0xaa64, "aarch64");

    private record Section(long address, long offset, long size) {}

    private final PagedFile file;
    private final long optionalHeader;
    private final List<Section> sections = new ArrayList<>();

    PeLayout(PagedFile file) throws IOException, Malformed {
        this.file = file;
        if (file.size() < Short.BYTES || file.u16(0) != DOS_MAGIC) {
            throw OtherFormats.describe(file.head(OtherFormats.HEAD_BYTES), Platform.WINDOWS);
        }
        requireInFile(DOS_HEADER_BYTES);
        long header = file.u32(DOS_HEADER_BYTES - Integer.BYTES);
        optionalHeader = header + FILE_HEADER_BYTES;
        requireInFile(optionalHeader + Short.BYTES);
        if (file.u32(header) != PE_MAGIC) {
            throw Malformed.damaged("it has no PE header");
        }
        String machine = machine(file);
        if (!machine.equals(OtherFormats.OUR_MACHINE) || file.u16(optionalHeader) != PE32_PLUS) {
            throw new Malformed(
                    "is built for " + machine + ", and this JVM for " + OtherFormats.OUR_MACHINE,
                    "install the build for " + OtherFormats.OUR_MACHINE);
        }
        if ((file.u16(header + 22) & IS_DLL) == 0) {
            throw new Malformed("is an executable, not a DLL", "install the DLL, or link one with -shared or /DLL");
        }
        readSections(optionalHeader + file.u16(header + 20), file.u16(header + 6));
        // This one directory gives a place in the file, not an address.
        requireInFile(directoryField(CERTIFICATES, 0) + directorySize(CERTIFICATES));
        requireWholeRelocations();
    }

    static boolean isForeign(PagedFile file) throws IOException, Malformed {
        return file.u16(0) == DOS_MAGIC
                && MACHINES.containsValue(machine(file))
                && !machine(file).equals(OtherFormats.OUR_MACHINE);
    }

    private static String machine(PagedFile file) throws IOException, Malformed {
        int machine = file.u16(file.u32(DOS_HEADER_BYTES - Integer.BYTES) + Integer.BYTES);
        return MACHINES.getOrDefault(machine, "machine type " + machine);
    }

    private void readSections(long table, int count) throws IOException, Malformed {
        if (count > MAX_SECTIONS) {
            throw Malformed.pastLimit("sections", MAX_SECTIONS);
        }
        requireInFile(table + (long) count * SECTION_BYTES);
        long end = 0;
        for (int i = 0; i < count; i++) {
            long entry = table + (long) i * SECTION_BYTES;
            Section section = new Section(file.u32(entry + 12), file.u32(entry + 20), file.u32(entry + 16));
            sections.add(section);
            end = Math.max(end, section.offset() + section.size());
        }
        if (end == 0) {
            throw Malformed.zeroTail("section table");
        }
        requireInFile(end);
    }

    private void requireInFile(long end) throws Malformed {
        if (end > file.size()) {
            throw new Malformed(
                    "is cut short: it has " + file.size() + " bytes, and needs at least " + end, Malformed.COPY_AGAIN);
        }
    }

    /** Linkers put relocations after all code and data, so a file that was allocated before it was filled lacks them. */
    private void requireWholeRelocations() throws IOException, Malformed {
        long block = directory(RELOCATIONS);
        long end = block == 0 ? 0 : block + directorySize(RELOCATIONS);
        while (block < end) {
            long size = file.u32(block + Integer.BYTES);
            block += size;
            // Only a block's last entry may be padding, except in an empty block of two.
            if (size < BLOCK_HEADER_BYTES
                    || (size > BLOCK_HEADER_BYTES + 2 * Short.BYTES && file.u16(block - 2 * Short.BYTES) == 0)) {
                throw Malformed.zeroTail("relocations");
            }
        }
    }

    /** Returns where in the file a table is, or zero if there is none. */
    long directory(int index) throws IOException, Malformed {
        long address = directoryField(index, 0);
        return address == 0 ? 0 : offsetOf(address);
    }

    private long directorySize(int index) throws IOException, Malformed {
        return directoryField(index, Integer.BYTES);
    }

    private long directoryField(int index, int field) throws IOException, Malformed {
        long table = optionalHeader + DIRECTORIES_AT;
        return index < file.u32(table - Integer.BYTES) ? file.u32(table + (long) index * Long.BYTES + field) : 0;
    }

    long offsetOf(long address) throws Malformed {
        for (Section section : sections) {
            if (address >= section.address() && address - section.address() < section.size()) {
                return section.offset() + address - section.address();
            }
        }
        throw Malformed.damaged("one of its tables lies in no section");
    }
}
