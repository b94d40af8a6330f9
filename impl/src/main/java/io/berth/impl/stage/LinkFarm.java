package io.berth.impl.stage;

import io.berth.impl.find.Stamp;
import io.berth.impl.os.FileTrees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One directory of a {@link Mirror}. It has a link to each entry of its original that the copy does not have itself.
 *
 * <p>The links of a crowded one take long to make. They are the same for every copy, so they are passed on as a spare, and
 * the next copy only brings them up to date.
 *
 * @param listed the entries of the original, in the order of its file system
 * @param own the names that have no such link: the copy's files, other names for those, and their directories. A spare has
 *     nothing under these names.
 * @param sealed the directory's time, which lies in the past. Any change to its entries sets that to the present.
 */
record LinkFarm(Path original, Path place, List<String> listed, Set<String> own, FileTime sealed) {
    /** More than a distribution has in its library directory. Below that, a spare would save a swap too little. */
    static final int CROWDED = 4096;

    private static final Duration BACKDATING = Duration.ofMinutes(1);

    /**
     * Adds the links to a directory that holds copies. The farms inside it must be there already.
     *
     * @param copies the place of each library's copy, by its real path
     * @param spare is used up
     */
    static LinkFarm fill(Path original, Path place, Map<Path, Path> copies, Optional<LinkFarm> spare)
            throws IOException {
        Set<String> own = new HashSet<>(namesIn(place));
        List<String> names = namesIn(original);
        Set<String> missing = spare.isPresent() && spare.get().takeThePlaceOf(place, own)
                ? spare.get().dropAllBut(names, place, own)
                : new HashSet<>(names);
        for (String name : names) {
            // Only what is named like a library is likely to have become another name for one since it was linked.
            if ((missing.contains(name) || name.contains(".so")) && !own.contains(name)) {
                Path copy = copyMeantBy(original.resolve(name), copies);
                if (copy != null) {
                    Files.deleteIfExists(place.resolve(name));
                    Files.createSymbolicLink(place.resolve(name), copy);
                    own.add(name);
                } else if (missing.contains(name)) {
                    Files.createSymbolicLink(place.resolve(name), original.resolve(name));
                }
            }
        }
        return seal(original, place, names, own);
    }

    /** Another name for a library that was copied must lead to the copy. */
    private static @Nullable Path copyMeantBy(Path entry, Map<Path, Path> copies) {
        return Files.isSymbolicLink(entry)
                ? copies.get(Objects.requireNonNullElse(Stamp.of(entry).real(), entry))
                : null;
    }

    /** Moves in what a directory holds, and replaces that directory. Tells whether it was fit for that. */
    private boolean takeThePlaceOf(Path directory, Set<String> entries) throws IOException {
        try {
            if (!isUntouched()) {
                return false;
            }
            for (String name : entries) {
                Files.deleteIfExists(place.resolve(name));
                Files.move(directory.resolve(name), place.resolve(name));
            }
            Files.delete(directory);
            Files.move(place, directory);
            return true;
        } finally {
            FileTrees.delete(place);
        }
    }

    /** Deletes this spare's links to what has gone, now that it lies in a directory. Returns the names that it lacks. */
    private Set<String> dropAllBut(List<String> names, Path directory, Set<String> kept) throws IOException {
        Set<String> missing = new HashSet<>(own);
        // Replacing a file leaves the order as it was, and sets of so many names are slow.
        if (!names.equals(listed)) {
            Set<String> gone = new HashSet<>(listed);
            names.stream().filter(name -> !gone.remove(name)).forEach(missing::add);
            gone.removeAll(kept);
            for (String name : gone) {
                Files.deleteIfExists(directory.resolve(name));
            }
        }
        return missing;
    }

    boolean isCrowded() {
        return listed.size() >= CROWDED;
    }

    /** Tells whether nobody has added, removed or replaced a file in it, as a library may. The next copy must not see that. */
    boolean isUntouched() {
        return place.toFile().lastModified() == sealed.toMillis();
    }

    /** Takes it away from its copy, and returns it as a spare. */
    LinkFarm moveTo(Path spare) throws IOException {
        Files.move(place, spare);
        own.forEach(name -> FileTrees.delete(spare.resolve(name)));
        return seal(original, spare, listed, own);
    }

    /** Returns a spare that is like it. A second name for a link is several times cheaper than a new link. */
    LinkFarm replicateAt(Path spare) throws IOException {
        Files.createDirectory(spare);
        for (String name : listed) {
            if (!own.contains(name)) {
                Files.createLink(spare.resolve(name), place.resolve(name));
            }
        }
        if (!isUntouched()) {
            throw new IOException(place + " has been written to");
        }
        return seal(original, spare, listed, own);
    }

    /** Deletes its links by their names, which is several times quicker than walking over them. It may have moved. */
    void deleteLinks() {
        for (String name : listed) {
            if (!own.contains(name) && !place.resolve(name).toFile().delete()) {
                return;
            }
        }
    }

    private static LinkFarm seal(Path original, Path place, List<String> listed, Set<String> own) throws IOException {
        // Every file system can store a whole minute.
        FileTime past = FileTime.from(Instant.now().minus(BACKDATING).truncatedTo(ChronoUnit.MINUTES));
        return new LinkFarm(original, Files.setLastModifiedTime(place, past), listed, own, past);
    }

    /** A directory that cannot be listed counts as empty. A name that the JVM cannot decode cannot be linked to. */
    private static List<String> namesIn(Path directory) {
        return Stream.of(Objects.requireNonNullElse(directory.toFile().list(), new String[0]))
                .filter(name -> name.indexOf('\ufffd') < 0)
                .toList();
    }
}
