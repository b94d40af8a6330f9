package io.berth.impl.find;

import io.berth.impl.os.Locales;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads {@code ld.so.cache}, as glibc's {@code dl-cache.h} lays it out. */
final class LoaderCache {
    /** Before glibc 2.32, a table in an older format comes first. */
    private static final String OLD_MAGIC = "ld.so-1.7.0";

    private static final int OLD_COUNT = 12;
    private static final int OLD_HEADER_BYTES = 16;
    private static final int OLD_ENTRY_BYTES = 12;
    private static final String MAGIC = "glibc-ld.so.cache1.1";
    private static final int COUNT = 20;
    private static final int HEADER_BYTES = 48;
    private static final int ENTRY_BYTES = 24;
    private static final int ENTRY_PATH = 8;
    private static final int ENTRY_CAPABILITIES = 16;
    private static final int MAX_BYTES = 16 << 20;

    /** An entry's first field says which processor its library is for. */
    private static final Map<String, Integer> FLAGS = Map.of("x86_64", 0x303, "aarch64", 0xa03);

    private LoaderCache() {}

    /** Returns the directories of its libraries. Like the loader, this does without a cache that is absent or damaged. */
    static List<Path> directories(Path file, String architecture) {
        try (InputStream in = Files.newInputStream(file)) {
            return directories(in.readNBytes(MAX_BYTES), FLAGS.get(architecture));
        } catch (IOException | IndexOutOfBoundsException e) {
            return List.of();
        }
    }

    private static List<Path> directories(byte[] bytes, @Nullable Integer flags) {
        ByteBuffer cache = ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
        String text = new String(bytes, StandardCharsets.ISO_8859_1);
        int start = text.startsWith(OLD_MAGIC)
                ? (OLD_HEADER_BYTES + cache.getInt(OLD_COUNT) * OLD_ENTRY_BYTES + Long.BYTES - 1) & -Long.BYTES
                : 0;
        int count = text.startsWith(MAGIC, start) ? cache.getInt(start + COUNT) : 0;
        Set<String> directories = new LinkedHashSet<>();
        for (int i = 0; i < count; i++) {
            int entry = start + HEADER_BYTES + i * ENTRY_BYTES;
            // A build for some processors only is found through the directory above it.
            if ((flags == null || cache.getInt(entry) == flags) && cache.getLong(entry + ENTRY_CAPABILITIES) == 0) {
                int path = start + cache.getInt(entry + ENTRY_PATH);
                int slash = text.lastIndexOf('/', text.indexOf('\0', path));
                directories.add(new String(bytes, path, slash - path, StandardCharsets.UTF_8));
            }
        }
        return directories.stream()
                .filter(directory -> directory.startsWith("/")
                        && Locales.adviceFor(directory).isEmpty())
                .map(Path::of)
                .toList();
    }
}
