package io.berth.call.npy;

import io.berth.api.op.DataType;
import io.berth.api.op.Tensor;
import io.berth.api.op.Tensors;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * Streams a file into a tensor in main memory. The message of an {@link IOException} continues a sentence that starts
 * with the file's name.
 */
public final class NpyReader {
    static final int CHUNK_BYTES = 1 << 20;

    /** Strings lie on the heap, and empty ones take no room in a file. */
    private static final long MAX_STRINGS = 1 << 24;

    private NpyReader() {}

    public static Tensor read(Path path, Tensors tensors) throws IOException {
        if (!Files.isRegularFile(path)) {
            throw new IOException(Files.exists(path) ? "is no regular file" : "does not exist");
        }
        if (!Files.isReadable(path)) {
            throw new IOException("cannot be read: permission denied");
        }
        try (FileChannel file = FileChannel.open(path)) {
            Header header = Header.read(Channels.newInputStream(file));
            checkSize(header, file.size() - file.position());
            Tensor tensor = tensors.allocate(
                    header.item().type(),
                    header.shape().stream().mapToLong(Long::longValue).toArray());
            try {
                fill(tensor, header, file);
                return tensor;
            } catch (IOException | RuntimeException e) {
                tensor.close();
                throw e;
            }
        }
    }

    /** Comes before the allocation, so that a header cannot ask for more memory than its file's size. */
    private static void checkSize(Header header, long bytes) throws IOException {
        long expected = header.count() * header.item().bytes();
        if (bytes != expected) {
            throw new IOException("has %d bytes of data, but %s%s takes %d; %s"
                    .formatted(
                            bytes,
                            header.item().type(),
                            header.shape(),
                            expected,
                            bytes < expected ? "it is cut short" : "save one array to a file, and copy it as binary"));
        }
        if (header.item().type() == DataType.STRING && header.count() > MAX_STRINGS) {
            throw new IOException("has " + header.count() + " strings; the limit is " + MAX_STRINGS);
        }
    }

    private static void fill(Tensor tensor, Header header, FileChannel file) throws IOException {
        ItemType item = header.item();
        if (item.bytes() == 0) {
            return;
        }
        ColumnMajorItems columns = header.fortran() ? new ColumnMajorItems(file, header) : null;
        DataInputStream rows = new DataInputStream(Channels.newInputStream(file));
        long count = header.count();
        int step = Math.max(CHUNK_BYTES / item.bytes(), 1);
        for (long done = 0; done < count; done += step) {
            byte[] chunk = new byte[(int) Math.min(step, count - done) * item.bytes()];
            if (columns == null) {
                rows.readFully(chunk);
            } else {
                columns.read(chunk);
            }
            if (item.type() == DataType.STRING) {
                tensor.write(done, strings(chunk, item));
            } else {
                tensor.write(done * item.bytes(), numbers(chunk, item));
            }
        }
    }

    private static byte[] numbers(byte[] chunk, ItemType item) {
        int run = item.reversedBytes();
        for (int start = 0; run > 1 && start < chunk.length; start += run) {
            for (int low = start, high = start + run - 1; low < high; low++, high--) {
                byte kept = chunk[low];
                chunk[low] = chunk[high];
                chunk[high] = kept;
            }
        }
        // NumPy takes any byte but zero for true.
        for (int i = 0; item.type() == DataType.BOOL && i < chunk.length; i++) {
            chunk[i] = (byte) (chunk[i] == 0 ? 0 : 1);
        }
        return chunk;
    }

    private static byte[][] strings(byte[] chunk, ItemType item) throws IOException {
        byte[][] strings = new byte[chunk.length / item.bytes()][];
        for (int i = 0; i < strings.length; i++) {
            byte[] padded = Arrays.copyOfRange(chunk, i * item.bytes(), (i + 1) * item.bytes());
            if (item.unicode()) {
                padded = toUtf8(padded, item.order());
            }
            int length = padded.length;
            while (length > 0 && padded[length - 1] == 0) {
                length--;
            }
            strings[i] = Arrays.copyOf(padded, length);
        }
        return strings;
    }

    /** Java's decoder of UTF-32 would drop a leading U+FEFF, and let surrogates through. */
    private static byte[] toUtf8(byte[] utf32, ByteOrder order) throws IOException {
        StringBuilder text = new StringBuilder();
        IntBuffer points = ByteBuffer.wrap(utf32).order(order).asIntBuffer();
        while (points.hasRemaining()) {
            int point = points.get();
            if (!Character.isValidCodePoint(point) || Character.getType(point) == Character.SURROGATE) {
                throw new IOException(
                        "has a string with U+%04X, which UTF-8 cannot hold; save it as bytes, with np.char.encode()"
                                .formatted(point));
            }
            text.appendCodePoint(point);
        }
        return text.toString().getBytes(StandardCharsets.UTF_8);
    }
}
