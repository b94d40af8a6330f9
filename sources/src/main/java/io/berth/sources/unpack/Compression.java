package io.berth.sources.unpack;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.compress.compressors.CompressorException;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.compress.compressors.xz.XZCompressorInputStream;

/** Chooses the decoder for a tar file. Commons Compress's factory would hide why the one for zstd did not load. */
final class Compression {
    /** The largest window that zstd can write is 2 GiB. It lies outside the heap, and takes memory as it fills. */
    private static final int MAX_ZSTD_WINDOW_LOG = 31;

    private Compression() {}

    /**
     * Returns the stream itself if it is not compressed.
     *
     * @param raw supports marks
     * @param head its first bytes
     */
    static InputStream decoded(InputStream raw, byte[] head) throws IOException {
        return switch (of(head)) {
            case CompressorStreamFactory.GZIP -> new Members(raw, GzipCompressorInputStream::new);
            case CompressorStreamFactory.BZIP2 -> new Members(raw, BZip2CompressorInputStream::new);
            case CompressorStreamFactory.XZ ->
                XZCompressorInputStream.builder()
                        .setInputStream(raw)
                        .setDecompressConcatenated(true)
                        .setMemoryLimitKiB(maxXzKibibytes())
                        .get();
            case CompressorStreamFactory.ZSTANDARD ->
                new ZstdInputStreamNoFinalizer(raw).setLongMax(MAX_ZSTD_WINDOW_LOG);
            default -> raw;
        };
    }

    /** The dictionary of xz lies on the heap, of which the rest of the JVM keeps a quarter. */
    private static int maxXzKibibytes() {
        return (int) Math.min(Integer.MAX_VALUE, Runtime.getRuntime().maxMemory() / 1024 / 4 * 3);
    }

    private static String of(byte[] head) {
        try {
            return CompressorStreamFactory.detect(new ByteArrayInputStream(head));
        } catch (CompressorException e) {
            return "";
        }
    }
}
