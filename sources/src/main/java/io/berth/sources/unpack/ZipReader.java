package io.berth.sources.unpack;

import io.berth.sources.support.Limits;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;

/** Reads the entries of a zip file. Those of a {@code .conda} package are in a tar file inside it. */
final class ZipReader {
    private static final int MAX_LINK_BYTES = 4096;
    private static final String CONDA_METADATA = "metadata.json";
    private static final Pattern CONDA_FILES = Pattern.compile("pkg-[^/]+\\.tar\\.zst");

    private ZipReader() {}

    static void read(Path file, TreeWriter tree, Limits limits) throws IOException {
        try (ZipFile zip = ZipFile.builder().setPath(file).get()) {
            List<ZipArchiveEntry> entries = Collections.list(zip.getEntriesInPhysicalOrder());
            if (entries.size() > limits.entries()) {
                throw limits.tooMany();
            }
            if (entries.stream().mapToDouble(ZipArchiveEntry::getSize).sum() > (double) limits.bytes()) {
                throw limits.tooLarge();
            }
            Optional<ZipArchiveEntry> conda = entries.stream()
                    .filter(entry -> CONDA_FILES.matcher(entry.getName()).matches())
                    .filter(entry -> zip.getEntry(CONDA_METADATA) != null)
                    .findFirst();
            for (ZipArchiveEntry entry : conda.map(List::of).orElse(entries)) {
                if (!zip.canReadEntryData(entry)) {
                    throw TreeWriter.refusal(entry.getName(), "is encrypted, or compressed in an unknown way");
                }
                try (CheckedInputStream content = new CheckedInputStream(zip.getInputStream(entry), new CRC32())) {
                    if (conda.isPresent()) {
                        TarReader.read(content, tree, limits);
                    } else {
                        add(entry, content, tree);
                    }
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
