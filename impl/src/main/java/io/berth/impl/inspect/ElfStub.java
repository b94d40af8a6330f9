package io.berth.impl.inspect;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.List;

/**
 * Writes a library with no code that needs other libraries. Opening it loads them in one go, as one lookup scope, so a
 * static that they share is one object and a hook that one overrides is seen by the others.
 */
public final class ElfStub {
    private static final int SEGMENTS = 3;
    private static final int FIXED_ENTRIES = 7;
    private static final int LARGEST_PAGE_BYTES = 1 << 16;
    private static final int HASH_BYTES = 16;

    private ElfStub() {}

    /** Takes the directories to look in, and whether those go before {@code LD_LIBRARY_PATH}. */
    public static byte[] needing(List<String> libraries, String directories, boolean first) {
        int dynamic = Elf.HEADER_BYTES + SEGMENTS * Elf.SEGMENT_BYTES;
        int dynamicSize = (libraries.size() + FIXED_ENTRIES) * Elf.DYNAMIC_BYTES;
        int symbols = dynamic + dynamicSize;
        int hash = symbols + Elf.SYMBOL_BYTES;
        int strings = hash + HASH_BYTES;

        ByteArrayOutputStream names = new ByteArrayOutputStream();
        names.write(0);
        ByteBuffer entries = ByteBuffer.allocate(dynamicSize).order(ByteOrder.LITTLE_ENDIAN);
        libraries.forEach(library -> entries.putLong(Elf.DT_NEEDED).putLong(add(names, library)));
        entries.putLong(first ? Elf.DT_RPATH : Elf.DT_RUNPATH).putLong(add(names, directories));
        entries.putLong(Elf.DT_HASH).putLong(hash);
        entries.putLong(Elf.DT_SYMTAB).putLong(symbols);
        entries.putLong(Elf.DT_SYMENT).putLong(Elf.SYMBOL_BYTES);
        entries.putLong(Elf.DT_STRTAB).putLong(strings);
        entries.putLong(Elf.DT_STRSZ).putLong(names.size());

        ByteBuffer file = ByteBuffer.allocate(strings + names.size()).order(ByteOrder.LITTLE_ENDIAN);
        // 64-bit, little-endian, version 1.
        file.putInt(Elf.MAGIC).put(new byte[] {2, 1, 1}).position(16);
        file.putShort((short) Elf.ET_DYN).putShort((short) Elf.OUR_MACHINE).putInt(1);
        file.putLong(0).putLong(Elf.HEADER_BYTES).putLong(0).putInt(0);
        file.putShort((short) Elf.HEADER_BYTES)
                .putShort((short) Elf.SEGMENT_BYTES)
                .putShort((short) SEGMENTS);
        file.position(Elf.HEADER_BYTES);
        segment(file, Elf.PT_LOAD, 0, file.capacity(), LARGEST_PAGE_BYTES);
        segment(file, Elf.PT_DYNAMIC, dynamic, dynamicSize, Long.BYTES);
        // Without it the loader would make every stack executable, and undo the JVM's guard pages.
        segment(file, Elf.PT_GNU_STACK, 0, 0, 0);
        file.put(entries.array());
        // One empty bucket, and the null symbol.
        file.putInt(hash, 1).putInt(hash + 4, 1);
        return file.put(strings, names.toByteArray()).array();
    }

    private static void segment(ByteBuffer file, int type, long offset, long size, long alignment) {
        file.putInt(type)
                .putInt(Elf.PF_READ_WRITE)
                .putLong(offset)
                .putLong(offset)
                .putLong(offset);
        file.putLong(size).putLong(size).putLong(alignment);
    }

    private static long add(ByteArrayOutputStream names, String name) {
        int index = names.size();
        names.writeBytes(name.getBytes(StandardCharsets.UTF_8));
        names.write(0);
        return index;
    }
}
