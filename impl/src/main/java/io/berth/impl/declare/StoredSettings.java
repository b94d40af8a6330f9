package io.berth.impl.declare;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Stream;

/**
 * The last valid settings, in a file that outlasts the runtime. It is this user's alone, since a source may hold a password.
 *
 * <p>It is a properties file. Beside {@code version}, it has {@code text.KEY} for a text, and {@code list.KEY.N} for each
 * element of a list, whose elements are never split.
 */
record StoredSettings(Path file) {
    private static final String VERSION = "1";

    void write(List<Entry> entries) throws IOException {
        Properties stored = new Properties();
        stored.setProperty("version", VERSION);
        for (Entry entry : entries) {
            if (entry.value() instanceof Collection<?> list) {
                int index = 0;
                for (Object element : list) {
                    stored.setProperty("list." + entry.key() + "." + index++, String.valueOf(element));
                }
            }
            stored.setProperty(
                    "text." + entry.key(),
                    entry.value() instanceof Collection ? "" : entry.value().toString());
        }
        Path fresh = Files.createTempFile(Files.createDirectories(file.resolveSibling("")), "settings", ".new");
        try {
            try (FileOutputStream out = new FileOutputStream(fresh.toFile())) {
                stored.store(out, "The last valid settings of Berth");
            }
            Files.move(fresh, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(fresh);
        }
    }

    /** Returns nothing if there are none, or if they are damaged or of another version. */
    Optional<Map<String, Object>> read() {
        Properties stored = new Properties();
        try (InputStream in = Files.newInputStream(file)) {
            stored.load(in);
        } catch (IOException | IllegalArgumentException unreadable) {
            return Optional.empty();
        }
        if (!VERSION.equals(stored.getProperty("version"))) {
            return Optional.empty();
        }
        Map<String, Object> settings = new HashMap<>();
        for (String name : stored.stringPropertyNames()) {
            if (name.startsWith("text.")) {
                String key = name.substring("text.".length());
                List<String> list = Stream.iterate(0, index -> index + 1)
                        .map(index -> stored.getProperty("list." + key + "." + index))
                        .takeWhile(Objects::nonNull)
                        .toList();
                settings.put(key, list.isEmpty() ? stored.getProperty(name, "") : list);
            }
        }
        return Optional.of(settings);
    }
}
