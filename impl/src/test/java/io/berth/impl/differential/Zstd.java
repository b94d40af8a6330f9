package io.berth.impl.differential;

import io.berth.api.Lease;
import io.berth.api.bind.SizeT;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;

/** Direct buffers that the library reads and writes. */
final class Zstd implements Questions {
    interface C {
        String ZSTD_versionString();

        @SizeT
        long ZSTD_compress(ByteBuffer out, @SizeT long capacity, ByteBuffer in, @SizeT long size, int level);

        @SizeT
        long ZSTD_decompress(byte[] out, @SizeT long capacity, ByteBuffer in, @SizeT long size);

        String ZSTD_getErrorName(@SizeT long code);
    }

    private static final int SIZE = 40_000;

    @Override
    public List<?> ask(Lease lease) {
        C c = lease.bind(C.class);
        ByteBuffer plain = ByteBuffer.allocateDirect(SIZE);
        for (int i = 0; i < SIZE; i++) {
            plain.put(i, (byte) (i * i % 251));
        }
        ByteBuffer packed = ByteBuffer.allocateDirect(SIZE);
        byte[] frame = new byte[(int) c.ZSTD_compress(packed, SIZE, plain, SIZE, 9)];
        packed.get(0, frame);
        byte[] unpacked = new byte[SIZE];
        return List.of(
                c.ZSTD_versionString(),
                HexFormat.of().formatHex(frame),
                c.ZSTD_decompress(unpacked, SIZE, packed, frame.length),
                Byte.toUnsignedInt(unpacked[SIZE - 1]),
                c.ZSTD_getErrorName(c.ZSTD_decompress(unpacked, 1, packed, frame.length)));
    }
}
