package io.berth.impl.find;

import io.berth.impl.support.Text;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What a directory held.
 *
 * @param keys its names, sorted so that those which begin alike in any letter case are neighbours
 * @param validFor the directory's stamp, if any change since would have changed that
 */
record Listing(
        NavigableSet<String> keys,
        boolean exists,
        @Nullable String problem,
        @Nullable Stamp validFor) {
    private static final Listing ABSENT = new Listing(Collections.emptyNavigableSet(), false, null, null);

    /** Reads a directory, unless an earlier listing still holds. */
    static Listing of(Path directory, @Nullable Listing earlier) {
        Stamp stamp = StampCache.at(directory);
        if (earlier != null && stamp.equals(earlier.validFor)) {
            return earlier;
        }
        NavigableSet<String> keys = new TreeSet<>();
        Stamp validFor = stamp.isConclusive() ? stamp : null;
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(directory)) {
            entries.forEach(entry -> keys.add(key(String.valueOf(entry.getFileName()))));
            // The JVM could not decode these names, so it could not open them either.
            keys.removeIf(name -> name.indexOf('\ufffd') >= 0);
            return new Listing(keys, true, null, validFor);
        } catch (NoSuchFileException | NotDirectoryException e) {
            return ABSENT;
        } catch (IOException e) {
            return unreadable(e);
        } catch (DirectoryIteratorException e) {
            return unreadable(Objects.requireNonNull(e.getCause()));
        }
    }

    private static Listing unreadable(IOException e) {
        return new Listing(Collections.emptyNavigableSet(), false, Text.of(e), null);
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
