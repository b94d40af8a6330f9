package io.berth.impl.inspect;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** Little-endian reads, checked against the file's size. It never maps the file, which may shrink under it. */
final class PagedFile {
    private static final int PAGE_BYTES = 4096;
    private static final int SLOTS = 256;
    private static final int MAX_NAME_BYTES = 64 << 20;

    private final FileChannel channel;
    private final long size;
    private final byte[][] pages = new byte[SLOTS][];
    private final long[] numbers = new long[SLOTS];
    private long nameBytesRead;

    /** Something that is learnt from an open file. */
    interface Reading<T> {
        T from(PagedFile file) throws IOException, Malformed;
    }

    static <T> T read(Path path, Reading<T> reading) throws IOException, Malformed {
        // Opening a FIFO would block.
        if (Files.exists(path) && !Files.isRegularFile(path)) {
            String what = Files.isDirectory(path) ? "is a directory" : "is not a regular file";
            throw new Malformed(what, "replace it with a shared library");
        }
        try (FileChannel channel = FileChannel.open(path)) {
            return reading.from(new PagedFile(channel));
        }
    }

    /** Tells whether a file can be read and passes a test. */
    static boolean passes(Path path, Reading<Boolean> test) {
        try {
            return read(path, test);
        } catch (IOException | Malformed e) {
            return false;
        }
    }

    private PagedFile(FileChannel channel) throws IOException {
        this.channel = channel;
        size = channel.size();
    }

    long size() {
        return size;
    }

    int u8(long offset) throws IOException, Malformed {
        if (offset < 0 || offset >= size) {
            throw Malformed.damaged("one of its tables reaches outside the file");
        }
        long number = offset / PAGE_BYTES;
        int slot = (int) (number % SLOTS);
        if (pages[slot] == null || numbers[slot] != number) {
            ByteBuffer page = ByteBuffer.allocate((int) Math.min(PAGE_BYTES, size - number * PAGE_BYTES));
            while (page.hasRemaining()) {
                if (channel.read(page, number * PAGE_BYTES + page.position()) < 0) {
                    throw new Malformed("is cut short: it shrank while it was read", Malformed.COPY_AGAIN);
                }
            }
            pages[slot] = page.array();
            numbers[slot] = number;
        }
        return Byte.toUnsignedInt(pages[slot][(int) (offset % PAGE_BYTES)]);
    }

    int u16(long offset) throws IOException, Malformed {
        return u8(offset) | u8(offset + 1) << 8;
    }

    long u32(long offset) throws IOException, Malformed {
        return u16(offset) | (long) u16(offset + 2) << 16;
    }

    long u64(long offset) throws IOException, Malformed {
        return u32(offset) | u32(offset + 4) << 32;
    }

    /** Returns up to so many bytes from the start. */
    byte[] head(int limit) throws IOException, Malformed {
        byte[] bytes = new byte[(int) Math.min(limit, size)];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) u8(i);
        }
        return bytes;
    }

    /** Returns the name that starts at an offset, and must end before another. */
    String name(long offset, long end) throws IOException, Malformed {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        for (long at = offset; at < end; at++) {
            if (++nameBytesRead > MAX_NAME_BYTES) {
                throw Malformed.pastLimit("bytes of names", MAX_NAME_BYTES);
            }
            int next = u8(at);
            if (next == 0) {
                return bytes.toString(StandardCharsets.UTF_8);
            }
            bytes.write(next);
        }
        throw Malformed.damaged("a name reaches outside its string table");
    }
}
