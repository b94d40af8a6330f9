package io.berth.impl.inspect;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Map;

/** The changes that keep a private copy from being mistaken for another copy, and from harming the JVM. */
public final class ElfPatch {
    public static final int TAG_LENGTH = 3;

    private ElfPatch() {}

    /**
     * Returns a name of the same length that starts with the tag. The rest stays, because linkers store a short name as
     * the tail of a longer one. Slashes and dollars go, because the loader takes such a name for a path.
     */
    public static String renamed(String name, String tag) {
        return tag + name.substring(TAG_LENGTH).replace('/', '_').replace('$', '_');
    }

    public static boolean canRename(String name) {
        return name.length() > TAG_LENGTH
                && name.chars().limit(TAG_LENGTH).allMatch(c -> c < 0x80)
                && name.indexOf('\ufffd') < 0;
    }

    /**
     * Renames libraries. Makes unique symbols weak, because the loader binds a unique one once for the whole process.
     * Drops a request for an executable stack, because granting it removes the guard pages of every Java thread.
     */
    public static void apply(Path copy, ElfFile elf, Map<String, String> newNames) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(copy.toFile(), "rw")) {
            for (Map.Entry<Long, String> name : elf.nameOffsets().entrySet()) {
                String replacement = newNames.get(name.getValue());
                if (replacement != null) {
                    file.seek(name.getKey());
                    file.write(replacement.getBytes(StandardCharsets.UTF_8));
                }
            }
            file.seek(elf.stackHeader());
            file.writeInt(Integer.reverseBytes(Elf.PT_GNU_STACK));
            file.writeInt(Integer.reverseBytes(Elf.PF_READ_WRITE));
            for (long offset : elf.uniqueSymbols()) {
                file.seek(offset);
                int type = file.readUnsignedByte() & 0xf;
                file.seek(offset);
                file.write(Elf.STB_WEAK << 4 | type);
            }
        }
    }
}
