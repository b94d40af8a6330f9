package io.berth.impl.inspect;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/** Little-endian reads, checked against the file's size. It never maps the file, which may shrink under it. */
public final class PagedFile implements AutoCloseable {
    private static final int PAGE_BYTES = 4096;
    private static final int SLOTS = 256;

    private final FileChannel channel;
    private final long size;
    private final byte[][] pages = new byte[SLOTS][];
    private final long[] numbers = new long[SLOTS];

    public static PagedFile open(Path path) throws IOException, Malformed {
        // Opening a FIFO would block.
        if (Files.exists(path) && !Files.isRegularFile(path)) {
            String what = Files.isDirectory(path) ? "is a directory" : "is not a regular file";
            throw new Malformed(what, "replace it with a shared library");
        }
        return new PagedFile(path);
    }

    private PagedFile(Path path) throws IOException {
        channel = FileChannel.open(path);
        size = channel.size();
    }

    public long size() {
        return size;
    }

    public int u8(long offset) throws IOException, Malformed {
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

    public int u16(long offset) throws IOException, Malformed {
        return u8(offset) | u8(offset + 1) << 8;
    }

    public long u32(long offset) throws IOException, Malformed {
        return u16(offset) | (long) u16(offset + 2) << 16;
    }

    public long u64(long offset) throws IOException, Malformed {
        return u32(offset) | u32(offset + 4) << 32;
    }

    /** Returns up to so many bytes from the start. */
    public byte[] head(int limit) throws IOException, Malformed {
        byte[] bytes = new byte[(int) Math.min(limit, size)];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) u8(i);
        }
        return bytes;
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
