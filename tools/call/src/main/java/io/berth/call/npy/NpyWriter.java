package io.berth.call.npy;

import io.berth.api.op.DataType;
import io.berth.api.op.Tensor;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Streams a tensor out in C order. The message of an {@link IOException} continues a sentence that starts with the
 * file's name.
 */
public final class NpyWriter {
    private NpyWriter() {}

    public static void write(Tensor tensor, OutputStream out) throws IOException {
        DataType type = tensor.type();
        if (type == DataType.STRING) {
            writeStrings(tensor, out);
            return;
        }
        writeHeader(tensor, new ItemType(type, type.bytes(), ByteOrder.nativeOrder(), false), out);
        long bytes = tensor.count() * type.bytes();
        for (long done = 0; done < bytes; done += NpyReader.CHUNK_BYTES) {
            byte[] chunk = new byte[(int) Math.min(NpyReader.CHUNK_BYTES, bytes - done)];
            tensor.read(done, chunk);
            out.write(chunk);
        }
    }

    private static void writeStrings(Tensor tensor, OutputStream out) throws IOException {
        byte[][] strings = new byte[Math.toIntExact(tensor.count())][];
        tensor.read(0, strings);
        int longest = 1;
        for (byte[] string : strings) {
            if (string.length > 0 && string[string.length - 1] == 0) {
                throw new IOException("cannot hold a string that ends in a zero byte, which NumPy takes for padding");
            }
            longest = Math.max(longest, string.length);
        }
        writeHeader(tensor, ItemType.string(longest, ByteOrder.nativeOrder(), false), out);
        for (byte[] string : strings) {
            out.write(Arrays.copyOf(string, longest));
        }
    }

    private static void writeHeader(Tensor tensor, ItemType item, OutputStream out) throws IOException {
        out.write(new Header(item, false, Arrays.stream(tensor.shape()).boxed().toList()).toBytes());
    }
}
