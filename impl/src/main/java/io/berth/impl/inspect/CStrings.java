package io.berth.impl.inspect;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.Consumer;

/** Reads the strings that a library's code can use, as far as they could be formats, paths or parts of one. */
final class CStrings {
    private static final int MIN_CHARS = 2;
    private static final int MAX_CHARS = 4096;
    private static final int BUFFER_BYTES = 64 << 10;

    /** A linker that makes so many segments keeps constants apart from code. */
    private static final int SEGMENTS_WITH_CODE_APART = 4;

    private final Consumer<String> each;
    private final byte[] text = new byte[MAX_CHARS];
    private int length;

    private CStrings(Consumer<String> each) {
        this.each = each;
    }

    /** Passes on each string, and each entry of a string that is a search path. */
    static void forEach(Library library, Consumer<String> each) throws IOException {
        List<ElfFile.Segment> segments = library.elf().segments();
        try (RandomAccessFile file = new RandomAccessFile(library.real().toFile(), "r")) {
            for (ElfFile.Segment segment : segments) {
                if (!segment.executable() || segments.size() < SEGMENTS_WITH_CODE_APART) {
                    file.seek(segment.offset());
                    new CStrings(each).read(file, segment.size());
                }
            }
        }
    }

    private void read(RandomAccessFile file, long bytes) throws IOException {
        byte[] buffer = new byte[BUFFER_BYTES];
        for (long left = bytes; left > 0; left -= buffer.length) {
            int count = (int) Math.min(left, buffer.length);
            file.readFully(buffer, 0, count);
            for (int i = 0; i < count; i++) {
                take(buffer[i]);
            }
        }
    }

    /** Only a path may hold other letters than ASCII's, since random bytes would otherwise pass for text. */
    private void take(byte next) {
        boolean ends = next == 0 || next == ':';
        if (ends && length >= MIN_CHARS) {
            each.accept(new String(text, 0, length, StandardCharsets.UTF_8));
        }
        boolean fits = next >= ' ' || (next < 0 && length > 0 && text[0] == '/');
        if (!ends && fits && length < MAX_CHARS) {
            text[length++] = next;
        } else {
            length = 0;
        }
    }
}
