package io.berth.bench.whole;

import static java.lang.invoke.MethodType.methodType;

import io.berth.api.Lease;
import io.berth.api.bind.Critical;
import io.berth.api.bind.Pointer;
import io.berth.api.bind.SizeT;
import io.berth.bench.rig.Pair;
import io.berth.bench.rig.Scenario;
import io.berth.bench.rig.Site;
import io.berth.bench.rig.Timing;
import io.berth.embedded.Berth;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;

/** Compresses blocks of text and restores them, through Berth and through zstd-jni in turns. Both pin the arrays. */
public final class Blocks implements Scenario {
    private static final int BLOCK_BYTES = 1024;
    private static final int BLOCKS = 256;

    private final byte[][] blocks = new byte[BLOCKS][];
    private final byte[] packed = new byte[2 * BLOCK_BYTES];
    private final byte[] restored = new byte[BLOCK_BYTES];

    interface Zstd {
        Pointer ZSTD_createCCtx();

        Pointer ZSTD_createDCtx();

        @Critical
        @SizeT
        long ZSTD_compress2(Pointer context, byte[] to, @SizeT long capacity, byte[] from, @SizeT long bytes);

        @Critical
        @SizeT
        long ZSTD_decompressDCtx(Pointer context, byte[] to, @SizeT long capacity, byte[] from, @SizeT long bytes);
    }

    /** Returns how many bytes it has written. */
    private interface Codec {
        long run(byte[] to, byte[] from, int bytes) throws Throwable;
    }

    /** The handles are constants, so they cost what a plain call does. */
    private static final class Peer {
        static final MethodHandle COMPRESS;
        static final MethodHandle DECOMPRESS;

        static {
            try {
                Class<?> compressor = DebianPeer.load("zstd-jni.jar", "com.github.luben.zstd.ZstdCompressCtx");
                COMPRESS = onNew(compressor, "compressByteArray");
                DECOMPRESS = onNew(
                        compressor.getClassLoader().loadClass("com.github.luben.zstd.ZstdDecompressCtx"),
                        "decompressByteArray");
            } catch (IOException | ReflectiveOperationException e) {
                throw new LinkageError("Debian's libzstd-jni-java is missing", e);
            }
        }

        private static MethodHandle onNew(Class<?> context, String method) throws ReflectiveOperationException {
            MethodType type =
                    methodType(int.class, byte[].class, int.class, int.class, byte[].class, int.class, int.class);
            return MethodHandles.publicLookup()
                    .findVirtual(context, method, type)
                    .bindTo(context.getConstructor().newInstance());
        }
    }

    @Override
    public void measure(List<String> arguments, Map<String, Double> figures) throws Exception {
        Random random = new Random(1);
        Arrays.setAll(
                blocks,
                unused -> Arrays.copyOf(
                        random.ints(BLOCK_BYTES, 0, 100)
                                .mapToObj(number -> "{\"id\": " + number + ", \"state\": \"active\"}")
                                .collect(Collectors.joining())
                                .getBytes(StandardCharsets.UTF_8),
                        BLOCK_BYTES));
        try (Berth berth = Site.empty()
                        .builder()
                        .declare("zstd", Map.of("library", "libzstd.so.1"))
                        .start();
                Lease lease = berth.backend("zstd").acquire()) {
            Zstd zstd = lease.bind(Zstd.class);
            Pointer compressor = zstd.ZSTD_createCCtx();
            Pointer decompressor = zstd.ZSTD_createDCtx();
            Pair times = Pair.inTurns(
                    Timing.QUICK ? 500 : 2001,
                    () -> time(
                            (to, from, bytes) -> zstd.ZSTD_compress2(compressor, to, to.length, from, bytes),
                            (to, from, bytes) -> zstd.ZSTD_decompressDCtx(decompressor, to, to.length, from, bytes)),
                    () -> time(
                            (to, from, bytes) -> (int) Peer.COMPRESS.invokeExact(to, 0, to.length, from, 0, bytes),
                            (to, from, bytes) -> (int) Peer.DECOMPRESS.invokeExact(to, 0, to.length, from, 0, bytes)));
            figures.put("berth", times.ours());
            figures.put("peer", times.theirs());
        }
    }

    /** Returns the time for one block. */
    private double time(Codec compress, Codec decompress) {
        long start = System.nanoTime();
        try {
            for (byte[] block : blocks) {
                decompress.run(restored, packed, (int) compress.run(packed, block, BLOCK_BYTES));
            }
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
        double nanos = (double) (System.nanoTime() - start) / BLOCKS;
        if (!Arrays.equals(restored, blocks[BLOCKS - 1])) {
            throw new IllegalStateException("a block did not come back as it was");
        }
        Arrays.fill(restored, (byte) 0);
        return nanos;
    }
}
