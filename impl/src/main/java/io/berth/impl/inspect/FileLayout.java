package io.berth.impl.inspect;

import io.berth.impl.inspect.ElfFile.Segment;
import io.berth.impl.os.Platform;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The header, segments and sections of a file that is a complete shared library for this machine. */
final class FileLayout {
    private static final int MAX_SEGMENTS = 256;

    private final PagedFile file;
    private final List<Segment> loaded = new ArrayList<>();
    private long dynamicOffset = -1;
    private long dynamicSize;
    private long stackHeader = -1;
    private long noteHeader = -1;
    private long symbolCount = -1;
    private long tlsBytes;

    FileLayout(PagedFile file) throws IOException, Malformed {
        this.file = file;
        checkHeader();
        readSegments();
        readSections();
        if (dynamicOffset < 0 || dynamicSize == 0) {
            throw new Malformed(
                    "has no dynamic section, so it holds only debug symbols or was linked statically",
                    "install the shared library itself");
        }
    }

    List<Segment> segments() {
        return loaded.stream().filter(segment -> segment.size() != 0).toList();
    }

    long dynamicOffset() {
        return dynamicOffset;
    }

    /** Returns the segment header for the stack, or else one that the loader can do without. */
    ElfFile.@Nullable SegmentHeader stackHeader() throws IOException, Malformed {
        long at = stackHeader >= 0 ? stackHeader : noteHeader;
        return at < 0 ? null : new ElfFile.SegmentHeader(at, (int) file.u32(at), (int) file.u32(at + 4));
    }

    long tlsBytes() {
        return tlsBytes;
    }

    long dynamicSize() {
        return dynamicSize;
    }

    /** Returns the number of dynamic symbols, or -1 if there is no section table to tell. */
    long symbolCount() {
        return symbolCount;
    }

    long offsetOf(long address) throws Malformed {
        for (Segment segment : loaded) {
            if (Long.compareUnsigned(address - segment.address(), segment.size()) < 0) {
                return segment.offset() + (address - segment.address());
            }
        }
        throw Malformed.damaged("its dynamic section points outside its segments");
    }

    private void checkHeader() throws IOException, Malformed {
        if (file.size() < Integer.BYTES || file.u32(0) != Elf.MAGIC) {
            throw OtherFormats.describe(file.head(OtherFormats.HEAD_BYTES), Platform.LINUX);
        }
        requireInFile("header", 0, Elf.HEADER_BYTES);
        int wordSize = file.u8(4);
        int order = file.u8(5);
        int machine = order == 2 ? file.u8(18) << 8 | file.u8(19) : file.u16(18);
        if (wordSize == 0 || order == 0 || machine == 0) {
            throw Malformed.zeroTail("header");
        }
        if (wordSize != 2 || order != 1 || machine != Elf.OUR_MACHINE) {
            String built = (wordSize == 1 ? "32-bit " : "") + (order == 2 ? "big-endian " : "") + Elf.nameOf(machine);
            throw new Malformed(
                    "is built for " + built + ", and this JVM runs on 64-bit " + OtherFormats.OUR_MACHINE,
                    "install the build for " + OtherFormats.OUR_MACHINE);
        }
        int type = file.u16(16);
        if (type == Elf.ET_EXEC) {
            throw executable();
        } else if (type != Elf.ET_DYN) {
            String what = type == Elf.ET_REL ? "an object file" : "an ELF file of type " + type;
            throw new Malformed("is " + what + ", not a shared library", "link it with -shared");
        }
    }

    static Malformed executable() {
        return new Malformed("is an executable, not a shared library", "link it with -shared");
    }

    private void readSegments() throws IOException, Malformed {
        long table = file.u64(32);
        int count = file.u16(56);
        if (count == 0) {
            throw Malformed.zeroTail("header");
        } else if (count > MAX_SEGMENTS) {
            throw Malformed.pastLimit("segments", MAX_SEGMENTS);
        } else if (file.u16(54) != Elf.SEGMENT_BYTES) {
            throw Malformed.damaged("its segment headers have the wrong size");
        }
        requireInFile("segment table", table, (long) count * Elf.SEGMENT_BYTES);
        for (int i = 0; i < count; i++) {
            long entry = table + (long) i * Elf.SEGMENT_BYTES;
            long type = file.u32(entry);
            Segment segment = new Segment(
                    file.u64(entry + 8),
                    file.u64(entry + 16),
                    file.u64(entry + 32),
                    (file.u32(entry + 4) & Elf.PF_X) != 0);
            if (segment.size() != 0) {
                requireInFile("segment " + i, segment.offset(), segment.size());
            }
            if (type == Elf.PT_LOAD) {
                loaded.add(segment);
            } else if (type == Elf.PT_DYNAMIC) {
                dynamicOffset = segment.offset();
                dynamicSize = segment.size();
            } else if (type == Elf.PT_GNU_STACK) {
                stackHeader = entry;
            } else if (type == Elf.PT_NOTE) {
                noteHeader = entry;
            } else if (type == Elf.PT_TLS) {
                tlsBytes = file.u64(entry + 40);
            }
        }
    }

    /**
     * The loader ignores sections, but their table is the last thing in the file. It is what shows that a preallocated
     * file has not been filled to its end.
     */
    private void readSections() throws IOException, Malformed {
        long table = file.u64(40);
        int count = file.u16(60);
        if (table == 0 || count == 0) {
            return;
        }
        requireInFile("section table", table, (long) count * Elf.SECTION_BYTES);
        int names = file.u16(62);
        if (count > 1 && file.u32(table + (count - 1L) * Elf.SECTION_BYTES + 4) == 0) {
            throw Malformed.zeroTail("section table");
        }
        if (names != 0 && names < count && file.u32(table + (long) names * Elf.SECTION_BYTES + 4) != Elf.SHT_STRTAB) {
            throw Malformed.zeroTail("section table");
        }
        for (int i = 0; i < count; i++) {
            long entry = table + (long) i * Elf.SECTION_BYTES;
            if (file.u32(entry + 4) == Elf.SHT_DYNSYM) {
                symbolCount = Long.divideUnsigned(file.u64(entry + 32), Elf.SYMBOL_BYTES);
            }
        }
    }

    private void requireInFile(String part, long offset, long size) throws Malformed {
        if (offset < 0 || size < 0 || offset + size < 0) {
            throw Malformed.damaged("its " + part + " has an impossible place or size");
        }
        if (offset + size > file.size()) {
            throw new Malformed(
                    "is cut short: its " + part + " ends at byte " + (offset + size) + ", and the file has "
                            + file.size(),
                    Malformed.COPY_AGAIN);
        }
    }
}
