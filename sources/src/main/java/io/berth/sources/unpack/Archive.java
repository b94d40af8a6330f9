package io.berth.sources.unpack;

import io.berth.api.source.Progress.Step;
import io.berth.sources.support.Limits;
import io.berth.sources.support.Problem;
import io.berth.sources.support.ProgressMeter;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.apache.commons.compress.archivers.ArchiveException;
import org.apache.commons.compress.archivers.ArchiveStreamFactory;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.compress.compressors.CompressorException;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.compress.compressors.xz.XZCompressorInputStream;
import org.apache.commons.compress.compressors.zstandard.ZstdCompressorInputStream;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;

/** A tar or zip file. Its content tells its format, since a download's name often does not. */
public final class Archive {
    private static final int HEAD_BYTES = TarConstants.DEFAULT_RCDSIZE;
    private static final int BUFFER_BYTES = 1 << 16;
    private static final int MAX_LINK_BYTES = 4096;
    private static final int MAX_XZ_MEMORY_KIB = 256 << 10;
    private static final String UNKNOWN = "";
    private static final String FORMATS = "Berth reads tar (plain, or with gz, xz, bz2 or zstd), zip and jar";

    /** Commons Compress keeps an entry's long name and other headers in memory, whatever their size. */
    private static final long MAX_HEADER_BYTES = 1 << 20;

    /** Refuses to read more than the next piece of a tar file may take. */
    private static final class Limited extends ProxyInputStream {
        private long left;

        Limited(InputStream in) {
            super(in);
        }

        @Override
        protected void afterRead(int count) throws Problem {
            left -= Math.max(count, 0);
            if (left < 0) {
                throw new Problem("has a header or a trailer of more than 1 MiB", "pack it again with tar");
            }
        }
    }

    /** Commons Compress takes a short or missing header for the end. */
    private static final class Tar extends TarArchiveInputStream {
        private boolean hasEndMarker;

        Tar(InputStream in) {
            super(in, StandardCharsets.UTF_8.name());
        }

        @Override
        protected boolean isEOFRecord(byte @Nullable [] header) {
            boolean isEnd = super.isEOFRecord(header);
            hasEndMarker |= isEnd && header != null;
            return isEnd;
        }
    }

    private final Path file;
    private final byte[] head;

    private Archive(Path file, byte[] head) {
        this.file = file;
        this.head = head;
    }

    /** Refuses a web page or an empty file, which explains more than their wrong checksum would. */
    public static Archive open(Path file) throws IOException {
        byte[] head;
        try (InputStream in = Files.newInputStream(file)) {
            head = in.readNBytes(HEAD_BYTES);
        }
        String text = new String(head, StandardCharsets.UTF_8).toLowerCase(Locale.ROOT);
        if (head.length == 0) {
            throw new Problem("is empty", "get the archive again");
        }
        if (text.matches("(?s)[\\s\\ufeff]*<(!doctype|!--|html|head|body|\\?xml).*")) {
            throw new Problem(
                    "is an HTML page, and no archive",
                    "the server may want a login, or this may be the page that links to the file");
        }
        return new Archive(file, head);
    }

    /** Fills a new directory. After a failure, it may hold part of the archive. */
    public void unpack(Path directory, Limits limits, ProgressMeter meter) throws IOException {
        meter.begin(Step.UNPACKING);
        TreeWriter tree = new TreeWriter(directory, limits, meter);
        try {
            if (archiveFormat(head).equals(ArchiveStreamFactory.ZIP)) {
                readZip(tree, limits);
            } else {
                readTar(tree, limits);
            }
        } catch (Problem | FileSystemException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            throw new Problem(
                    "is damaged or cut short: " + Problem.causeOf(e.getCause() == null ? e : e.getCause()),
                    "get the archive again");
        } catch (LinkageError e) {
            throw new Problem(
                    "needs the native zstd decoder, which did not load: " + Problem.causeOf(e),
                    "set the system property ZstdTempFolder to a directory that is not noexec, or use another format");
        }
        tree.finish();
    }

    private void readTar(TreeWriter tree, Limits limits) throws IOException {
        try (InputStream raw = new BufferedInputStream(Files.newInputStream(file), BUFFER_BYTES);
                InputStream decoded = decompressed(raw);
                InputStream plain = new BufferedInputStream(decoded, BUFFER_BYTES)) {
            requireTar(plain);
            Limited limited = new Limited(plain);
            Tar tar = new Tar(limited);
            while (true) {
                limited.left = MAX_HEADER_BYTES;
                TarArchiveEntry entry = tar.getNextEntry();
                if (entry == null) {
                    break;
                }
                if (entry.getRealSize() > limits.bytes()) {
                    throw limits.tooLarge();
                }
                if (!entry.isCheckSumOK()) {
                    throw new IOException("an entry's header is wrong");
                }
                limited.left = entry.getSize() + MAX_HEADER_BYTES;
                add(entry, tar, tree);
            }
            if (!tar.hasEndMarker && decoded.equals(raw)) {
                throw new IOException("it has no end marker");
            }
            // The compressor's checksum is at the very end.
            limited.transferTo(OutputStream.nullOutputStream());
        }
    }

    private static void add(TarArchiveEntry entry, InputStream content, TreeWriter tree) throws IOException {
        if (entry.isDirectory()) {
            tree.directory(entry.getName());
        } else if (entry.isSymbolicLink()) {
            tree.symbolicLink(entry.getName(), entry.getLinkName());
        } else if (entry.isLink()) {
            tree.hardLink(entry.getName(), entry.getLinkName());
        } else if (entry.isBlockDevice() || entry.isCharacterDevice() || entry.isFIFO()) {
            throw TreeWriter.refusal(entry.getName(), "is a device or a pipe");
        } else {
            tree.file(entry.getName(), content, entry.getMode(), entry.getLastModifiedTime());
        }
    }

    /** The decoders are made here because the factory would hide why the native one for zstd did not load. */
    private InputStream decompressed(InputStream raw) throws IOException {
        return switch (compression(head)) {
            case CompressorStreamFactory.GZIP ->
                GzipCompressorInputStream.builder()
                        .setInputStream(raw)
                        .setDecompressConcatenated(true)
                        .get();
            case CompressorStreamFactory.XZ ->
                XZCompressorInputStream.builder()
                        .setInputStream(raw)
                        .setDecompressConcatenated(true)
                        .setMemoryLimitKiB(MAX_XZ_MEMORY_KIB)
                        .get();
            case CompressorStreamFactory.BZIP2 -> new BZip2CompressorInputStream(raw, true);
            case CompressorStreamFactory.ZSTANDARD -> new ZstdCompressorInputStream(raw);
            default -> raw;
        };
    }

    private static void requireTar(InputStream plain) throws IOException {
        plain.mark(HEAD_BYTES);
        byte[] start = plain.readNBytes(HEAD_BYTES);
        plain.reset();
        if (!archiveFormat(start).equals(ArchiveStreamFactory.TAR)) {
            throw new Problem("is no archive, or an empty one", FORMATS);
        }
    }

    private static String compression(byte[] start) {
        try {
            return CompressorStreamFactory.detect(new ByteArrayInputStream(start));
        } catch (CompressorException e) {
            return UNKNOWN;
        }
    }

    private static String archiveFormat(byte[] start) {
        try {
            return ArchiveStreamFactory.detect(new ByteArrayInputStream(start));
        } catch (ArchiveException e) {
            return UNKNOWN;
        }
    }

    private void readZip(TreeWriter tree, Limits limits) throws IOException {
        try (ZipFile zip = ZipFile.builder().setPath(file).get()) {
            List<ZipArchiveEntry> entries = Collections.list(zip.getEntriesInPhysicalOrder());
            if (entries.size() > limits.entries()) {
                throw limits.tooMany();
            }
            if (entries.stream().mapToDouble(ZipArchiveEntry::getSize).sum() > (double) limits.bytes()) {
                throw limits.tooLarge();
            }
            for (ZipArchiveEntry entry : entries) {
                if (!zip.canReadEntryData(entry)) {
                    throw TreeWriter.refusal(entry.getName(), "is encrypted, or compressed in an unknown way");
                }
                try (CheckedInputStream content = new CheckedInputStream(zip.getInputStream(entry), new CRC32())) {
                    add(entry, content, tree);
                    if (!entry.isDirectory() && content.getChecksum().getValue() != entry.getCrc()) {
                        throw new IOException("the checksum of " + entry.getName() + " is wrong");
                    }
                }
            }
        }
    }

    private static void add(ZipArchiveEntry entry, InputStream content, TreeWriter tree) throws IOException {
        if (entry.isDirectory()) {
            tree.directory(entry.getName());
        } else if (entry.isUnixSymlink()) {
            tree.symbolicLink(entry.getName(), new String(content.readNBytes(MAX_LINK_BYTES), StandardCharsets.UTF_8));
        } else {
            int mode = entry.getUnixMode() == 0 ? TarArchiveEntry.DEFAULT_FILE_MODE : entry.getUnixMode();
            tree.file(entry.getName(), content, mode, entry.getLastModifiedTime());
        }
    }
}
