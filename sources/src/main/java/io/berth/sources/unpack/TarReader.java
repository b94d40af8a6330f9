package io.berth.sources.unpack;

import io.berth.sources.support.Limits;
import io.berth.sources.support.Problem;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import org.apache.commons.compress.archivers.ArchiveException;
import org.apache.commons.compress.archivers.ArchiveStreamFactory;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;

/** Reads the entries of a tar file, which may be compressed. */
final class TarReader {
    private static final int RECORD_BYTES = TarConstants.DEFAULT_RCDSIZE;
    private static final int BUFFER_BYTES = 1 << 16;
    private static final String FORMATS = "Berth reads tar (plain, or with gz, xz, bz2 or zstd), zip, jar and .conda";

    /** Commons Compress keeps an entry's long name and other headers in memory, whatever their size. */
    private static final long MAX_HEADER_BYTES = 1 << 20;

    // Commons Compress does not know these types of entry, which GNU tar writes for the options -g, -V and -M.
    private static final byte LISTED_DIRECTORY = 'D';
    private static final byte VOLUME_LABEL = 'V';
    private static final byte CONTINUED_FILE = 'M';

    /** Refuses to read more than the next piece of a tar file may take. */
    private static final class Limited extends ProxyInputStream {
        private long left;

        Limited(InputStream in) {
            super(in);
        }

        /** Fills the array, because Commons Compress takes a short read for the end of a sparse file's extent. */
        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            int count = in.readNBytes(bytes, offset, length);
            afterRead(count);
            return count == 0 && length > 0 ? -1 : count;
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

    private TarReader() {}

    /** Reads a stream to its end. */
    static void read(InputStream in, TreeWriter tree, Limits limits) throws IOException {
        InputStream raw = new BufferedInputStream(in, BUFFER_BYTES);
        try (InputStream decoded = Compression.decoded(raw, peek(raw))) {
            InputStream plain = new BufferedInputStream(decoded, BUFFER_BYTES);
            if (!isTar(peek(plain))) {
                throw new Problem("is no archive, or an empty one", FORMATS);
            }
            Limited limited = new Limited(plain);
            Tar tar = new Tar(limited);
            readEntries(tar, limited, tree, limits);
            if (!tar.hasEndMarker && decoded.equals(raw)) {
                throw new IOException("it has no end marker");
            }
            // The compressor's checksum is at the very end.
            limited.transferTo(OutputStream.nullOutputStream());
        }
    }

    private static void readEntries(Tar tar, Limited limited, TreeWriter tree, Limits limits) throws IOException {
        while (true) {
            limited.left = MAX_HEADER_BYTES;
            TarArchiveEntry entry = tar.getNextEntry();
            if (entry == null) {
                return;
            }
            if (entry.getRealSize() > limits.bytes()) {
                throw limits.tooLarge();
            }
            if (!entry.isCheckSumOK()) {
                throw new IOException("an entry's header is wrong");
            }
            limited.left = entry.getSize() + MAX_HEADER_BYTES;
            switch (entry.getLinkFlag()) {
                case VOLUME_LABEL -> tree.ignore(0);
                case LISTED_DIRECTORY -> {
                    // Commons Compress would read the list of the directory's names as the next header.
                    long bytes = (entry.getSize() + RECORD_BYTES - 1) / RECORD_BYTES * RECORD_BYTES;
                    tree.ignore(bytes);
                    limited.skipNBytes(entry.isDirectory() ? bytes : 0);
                }
                case CONTINUED_FILE -> throw new Problem("is one volume of several", "pack it again as one archive");
                default -> add(entry, tar, tree);
            }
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

    private static byte[] peek(InputStream in) throws IOException {
        in.mark(RECORD_BYTES);
        byte[] start = in.readNBytes(RECORD_BYTES);
        in.reset();
        return start;
    }

    private static boolean isTar(byte[] start) {
        try {
            return ArchiveStreamFactory.detect(new ByteArrayInputStream(start)).equals(ArchiveStreamFactory.TAR);
        } catch (ArchiveException e) {
            return false;
        }
    }
}
