package io.berth.impl.find;

import io.berth.impl.support.Text;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What a directory held.
 *
 * @param names in the order of the file system
 * @param keys its names, sorted so that those which begin alike in any letter case are neighbours
 * @param stamp the directory's from before it was read, or if it is absent, that of the nearest one above it
 * @param conclusive whether any change since would have changed that stamp
 */
record Listing(
        List<String> names,
        NavigableSet<String> keys,
        boolean exists,
        @Nullable String problem,
        Stamp stamp,
        boolean conclusive) {
    /** Reads a directory, unless an earlier listing still holds. */
    static Listing of(Path directory, @Nullable Listing earlier) {
        Stamp stamp = nearest(directory);
        if (earlier != null && earlier.conclusive && stamp.equals(earlier.stamp)) {
            return earlier;
        }
        List<String> names = new ArrayList<>();
        boolean conclusive = stamp.isConclusive();
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(directory)) {
            entries.forEach(entry -> names.add(String.valueOf(entry.getFileName())));
            // Replacing a file changes its directory's stamp but not the names, and sorting many of those is slow.
            return earlier != null && names.equals(earlier.names)
                    ? new Listing(earlier.names, earlier.keys, true, null, stamp, conclusive)
                    : new Listing(names, keysOf(names), true, null, stamp, conclusive);
        } catch (NoSuchFileException | NotDirectoryException e) {
            return new Listing(List.of(), Collections.emptyNavigableSet(), false, null, stamp, conclusive);
        } catch (IOException e) {
            return unreadable(e);
        } catch (DirectoryIteratorException e) {
            return unreadable(Objects.requireNonNull(e.getCause()));
        }
    }

    /** Most directories of a search are absent, and opening each in vain is much of what a small scan would cost. */
    private static Stamp nearest(Path directory) {
        Stamp stamp = StampCache.at(directory);
        Path parent = directory.getParent();
        return stamp.exists() || parent == null ? stamp : nearest(parent);
    }

    private static Listing unreadable(IOException e) {
        return new Listing(List.of(), Collections.emptyNavigableSet(), false, Text.of(e), Stamp.ABSENT, false);
    }

    boolean showsTheSameAs(Listing other) {
        return exists == other.exists && Objects.equals(problem, other.problem) && names.equals(other.names);
    }

    private static NavigableSet<String> keysOf(List<String> names) {
        NavigableSet<String> keys = new TreeSet<>();
        for (String name : names) {
            // The JVM could not decode such a name, so it could not open it either.
            if (name.indexOf('\ufffd') < 0) {
                keys.add(key(name));
            }
        }
        return keys;
    }

    private static String key(String name) {
        return folded(name) + '\0' + name;
    }

    static String name(String key) {
        return key.substring(key.length() / 2 + 1);
    }

    /** Letter by letter, so that the beginning of a name folds to the beginning of its key. */
    static String folded(String name) {
        char[] letters = name.toCharArray();
        for (int i = 0; i < letters.length; i++) {
            letters[i] = Character.toLowerCase(letters[i]);
        }
        return new String(letters);
    }
}
