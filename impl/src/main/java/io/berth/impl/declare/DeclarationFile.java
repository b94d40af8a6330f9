package io.berth.impl.declare;

import io.berth.impl.support.Text;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.regex.Pattern;

/** Reads {@code <name>.properties}. {@link Properties} parses it, a line at a time so that errors can name the line. */
public final class DeclarationFile {
    public static final String EXTENSION = ".properties";

    private static final int MAX_BYTES = 64 << 10;
    private static final Pattern WINDOWS_PATH =
            Pattern.compile("\\b[A-Za-z]:\\\\\\w|\\w\\\\[\\w-]{1,255}\\.(?i:dll)\\b");

    private DeclarationFile() {}

    public static Declaration read(Path file, String name) throws InvalidInput {
        String place = file.toString();
        // Opening a FIFO would block.
        if (!Files.isRegularFile(file)) {
            throw new InvalidInput(place, "is not a regular file");
        }
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new InvalidInput(place, "is larger than the limit of 64 KiB for a declaration");
            }
            return parse(place, name, new String(bytes, StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new InvalidInput(place, "cannot be read: " + Text.of(e));
        }
    }

    static Declaration parse(String place, String name, String text) throws InvalidInput {
        if (text.indexOf('\0') >= 0) {
            throw new InvalidInput(place, "holds NUL bytes; save it as UTF-8 text");
        }
        List<Entry> entries = new ArrayList<>();
        List<String> lines = text.lines().map(Entry::trimmed).toList();
        for (int next = 0; next < lines.size(); ) {
            String at = place + ":" + (next + 1);
            StringBuilder line = new StringBuilder(lines.get(next++));
            if (line.isEmpty() || line.charAt(0) == '#' || line.charAt(0) == '!') {
                continue;
            }
            while (continues(line) && next < lines.size()) {
                line.append('\n').append(lines.get(next++));
            }
            Properties one = new Properties();
            try {
                one.load(new StringReader(line.toString()));
            } catch (IOException | IllegalArgumentException e) {
                throw new InvalidInput(at, "has a \\u without four hexadecimal digits; write a backslash as \\\\");
            }
            if (WINDOWS_PATH.matcher(line).find()) {
                throw new InvalidInput(
                        at, "has a path with a single \\, which this format drops; write / in its place");
            }
            for (String key : one.stringPropertyNames()) {
                if (key.contentEquals(line)) {
                    throw new InvalidInput(at, "'" + key + "' has no value; write key = value, or # for a comment");
                }
                entries.add(new Entry(at, key, one.getProperty(key)));
            }
        }
        return Declaration.parse(place, name, entries);
    }

    private static boolean continues(CharSequence line) {
        int backslashes = 0;
        while (backslashes < line.length() && line.charAt(line.length() - 1 - backslashes) == '\\') {
            backslashes++;
        }
        return backslashes % 2 == 1;
    }
}
