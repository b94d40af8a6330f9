package io.berth.sources.install;

import io.berth.sources.support.Problem;
import io.berth.sources.support.Trees;
import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;

/** The stored list of a prefix's installations. Later releases read it, so within a format, keys are only added. */
final class Index {
    private static final String FORMAT = "1";

    /**
     * One installation.
     *
     * @param tree the name of the directory that holds its files
     * @param stamp tells what it was made from
     */
    record Entry(String name, String source, Instant time, String tree, String stamp) {}

    private Index() {}

    static List<Entry> read(Path file) throws IOException {
        Properties keys = new Properties();
        try (Reader in = Files.newBufferedReader(file)) {
            keys.load(in);
            if (!value(keys, "format").equals(FORMAT)) {
                throw new Problem(
                        file + " has format " + value(keys, "format") + ", and this Berth reads format " + FORMAT,
                        "use the later release that wrote it");
            }
            List<Entry> entries = new ArrayList<>();
            for (int i = 1; i <= Integer.parseInt(value(keys, "count")); i++) {
                String tree = value(keys, i + ".tree");
                if (!tree.matches("[\\w-]+")) {
                    throw new IllegalArgumentException(i + ".tree is no directory's name");
                }
                entries.add(new Entry(
                        value(keys, i + ".name"),
                        value(keys, i + ".source"),
                        Instant.parse(value(keys, i + ".time")),
                        tree,
                        keys.getProperty(i + ".stamp", "")));
            }
            return entries;
        } catch (NoSuchFileException e) {
            return List.of();
        } catch (IllegalArgumentException | DateTimeParseException e) {
            throw new Problem(
                    file + " is damaged: " + e.getMessage(),
                    "restore it, or delete it to forget the installations and keep their files;"
                            + " yours in .berth/displaced then move to .berth/kept");
        }
    }

    private static String value(Properties keys, String key) {
        String value = keys.getProperty(key);
        if (value == null) {
            throw new IllegalArgumentException("it lacks " + key);
        }
        return value.strip();
    }

    static Path write(List<Entry> entries, Path file) throws IOException {
        Properties keys = new Properties();
        keys.setProperty("format", FORMAT);
        keys.setProperty("count", String.valueOf(entries.size()));
        for (int i = 1; i <= entries.size(); i++) {
            Entry entry = entries.get(i - 1);
            keys.setProperty(i + ".name", entry.name());
            keys.setProperty(i + ".source", entry.source());
            keys.setProperty(i + ".time", entry.time().toString());
            keys.setProperty(i + ".tree", entry.tree());
            keys.setProperty(i + ".stamp", entry.stamp());
        }
        try (Writer out = Files.newBufferedWriter(Trees.withParents(file))) {
            keys.store(out, "Written by berth install");
        }
        Trees.flush(file);
        return file;
    }
}
