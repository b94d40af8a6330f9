package io.berth.impl.inspect;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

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
     * Renames libraries, and undoes what an earlier patch has done to a copy of a copy.
     *
     * <p>In a process that it shares, a copy also has its unique symbols made weak, because the loader binds a unique one
     * once for the whole process. And it drops a request for an executable stack, because granting that removes the guard
     * pages of every Java thread.
     */
    public static void apply(Path copy, ElfFile elf, Map<String, String> newNames, boolean sharesProcess)
            throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(copy.toFile(), "rw")) {
            // One name may be the tail of another, so all are put back before any is replaced.
            writeNames(file, elf, name -> canRename(name) ? name : null);
            writeNames(file, elf, newNames::get);
            ElfFile.SegmentHeader stack = elf.stackHeader();
            if (stack != null) {
                file.seek(stack.offset());
                file.writeInt(Integer.reverseBytes(sharesProcess ? Elf.PT_GNU_STACK : stack.type()));
                file.writeInt(Integer.reverseBytes(sharesProcess ? Elf.PF_READ_WRITE : stack.flags()));
            }
            for (long offset : elf.uniqueSymbols()) {
                file.seek(offset);
                int type = file.readUnsignedByte() & 0xf;
                file.seek(offset);
                file.write((sharesProcess ? Elf.STB_WEAK : Elf.STB_GNU_UNIQUE) << 4 | type);
            }
        }
    }

    private static void writeNames(RandomAccessFile file, ElfFile elf, Function<String, @Nullable String> spelling)
            throws IOException {
        for (Map.Entry<Long, String> name : elf.nameOffsets().entrySet()) {
            String text = spelling.apply(name.getValue());
            if (text != null) {
                file.seek(name.getKey());
                file.write(text.getBytes(StandardCharsets.UTF_8));
            }
        }
    }
}
