package io.berth.impl.inspect;

import java.util.stream.IntStream;

/** The numbers of the 64-bit ELF format, under the names that its specification gives them. */
final class Elf {
    static final int MAGIC = 0x464c457f;
    static final int HEADER_BYTES = 64;
    static final int SEGMENT_BYTES = 56;
    static final int SECTION_BYTES = 64;
    static final int SYMBOL_BYTES = 24;
    static final int DYNAMIC_BYTES = 16;
    static final int RELOCATION_BYTES = 24;

    static final int ET_REL = 1;
    static final int ET_EXEC = 2;
    static final int ET_DYN = 3;

    static final int PT_LOAD = 1;
    static final int PT_DYNAMIC = 2;
    static final int PT_NOTE = 4;
    static final int PT_TLS = 7;
    static final int PT_GNU_STACK = 0x6474e551;

    static final int PF_X = 1;
    static final int PF_READ_WRITE = 6;

    static final int SHT_STRTAB = 3;
    static final int SHT_DYNSYM = 11;

    static final long DT_NULL = 0;
    static final long DT_NEEDED = 1;
    static final long DT_PLTRELSZ = 2;
    static final long DT_HASH = 4;
    static final long DT_STRTAB = 5;
    static final long DT_SYMTAB = 6;
    static final long DT_RELA = 7;
    static final long DT_RELASZ = 8;
    static final long DT_STRSZ = 10;
    static final long DT_SYMENT = 11;
    static final long DT_SONAME = 14;
    static final long DT_RPATH = 15;
    static final long DT_JMPREL = 23;
    static final long DT_RUNPATH = 29;
    static final long DT_FLAGS = 30;
    static final long DT_GNU_HASH = 0x6ffffef5;
    static final long DT_RELACOUNT = 0x6ffffff9;
    static final long DT_FLAGS_1 = 0x6ffffffb;
    static final long DT_VERDEF = 0x6ffffffc;
    static final long DT_VERNEED = 0x6ffffffe;
    static final long DT_AUXILIARY = 0x7ffffffd;
    static final long DT_FILTER = 0x7fffffff;

    static final long DF_STATIC_TLS = 0x10;
    static final long DF_1_PIE = 0x8000000;
    static final int VER_FLG_WEAK = 2;
    static final int STT_FUNC = 2;
    static final int STB_LOCAL = 0;
    static final int STB_GLOBAL = 1;
    static final int STB_WEAK = 2;
    static final int STB_GNU_UNIQUE = 10;

    /** This JVM's value of {@code e_machine}. */
    static final int OUR_MACHINE = IntStream.range(0, 512)
            .filter(machine -> nameOf(machine).equals(OtherFormats.OUR_MACHINE))
            .findFirst()
            .orElse(-1);

    private Elf() {}

    static String nameOf(int machine) {
        return switch (machine) {
            case 3 -> "x86";
            case 8 -> "mips";
            case 21 -> "ppc64le";
            case 22 -> "s390x";
            case 40 -> "arm";
            case 62 -> "x86-64";
            case 183 -> "aarch64";
            case 190 -> "a CUDA device";
            case 243 -> "riscv64";
            case 258 -> "loongarch64";
            default -> "machine type " + machine;
        };
    }
}
