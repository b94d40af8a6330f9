package io.berth.sources.install;

import io.berth.sources.support.Trees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Changes many files of a prefix in one step, and leaves them ordinary files.
 *
 * <ol>
 *   <li>{@code old/} and {@code new/} get both versions of the files, and the link {@code current} leads to {@code old/}.
 *   <li>Each file becomes a link through {@code current}, which changes no content.
 *   <li>One rename points {@code current} at {@code new/}.
 *   <li>Each link becomes the file that it leads to, which changes no content either.
 * </ol>
 *
 * <p>So after a kill the prefix is wholly old or wholly new, and the last step alone tidies it. Without links, as on
 * Windows, {@code new/} is renamed to {@code current} and the last step moves the files one by one.
 */
final class Changeover {
    /** Lets a test look at the prefix between any two changes, or stop there. */
    interface Witness {
        void changed() throws IOException;
    }

    private final Path prefix;
    private final Path work;
    private final Path current;
    private final Path paths;
    private final boolean hasLinks;
    private final Witness witness;

    Changeover(Path prefix, Path work, boolean hasLinks, Witness witness) {
        this.prefix = prefix;
        this.work = work;
        this.hasLinks = hasLinks;
        this.witness = witness;
        current = work.resolve("current");
        paths = work.resolve("paths");
    }

    /** Takes, for each path relative to the prefix, the file to put there, or nothing to remove it. */
    void apply(Map<Path, Optional<Path>> wanted) throws IOException {
        Path before = Files.createDirectories(work.resolve("old"));
        Path after = Files.createDirectories(work.resolve("new"));
        for (Map.Entry<Path, Optional<Path>> each : wanted.entrySet()) {
            Path path = each.getKey();
            if (hasLinks && Trees.exists(prefix.resolve(path))) {
                stage(prefix.resolve(path), before, path);
            }
            if (each.getValue().isPresent()) {
                stage(each.getValue().get(), after, path);
            }
        }
        Trees.flush(Files.writeString(
                paths, wanted.keySet().stream().map(Path::toString).collect(Collectors.joining("\0"))));
        if (hasLinks) {
            link(current, before);
            for (Path path : wanted.keySet()) {
                link(prefix.resolve(path), current.resolve(path));
            }
            link(current, after);
        } else {
            Files.move(after, current, StandardCopyOption.ATOMIC_MOVE);
        }
        finish();
    }

    /** Ends a changeover at whichever version it has reached. It does nothing if there is none. */
    void finish() throws IOException {
        if (Trees.exists(current)) {
            List<Path> all = Stream.of(Files.readString(paths).split("\0", -1))
                    .map(Path::of)
                    .toList();
            for (Path path : all) {
                settle(current.resolve(path), prefix.resolve(path));
            }
            Files.move(current, work.resolve("done"), StandardCopyOption.ATOMIC_MOVE);
        }
        Trees.delete(work);
    }

    /** A link must lead to its neighbour in the prefix, which may not be changing, and so may not be staged. */
    private void stage(Path file, Path version, Path path) throws IOException {
        if (Files.isSymbolicLink(file)) {
            Files.createSymbolicLink(
                    Trees.withParents(version.resolve(path)),
                    prefix.resolve(path).resolveSibling(Files.readSymbolicLink(file)));
        } else {
            Trees.duplicate(file, version.resolve(path));
        }
    }

    private void settle(Path staged, Path place) throws IOException {
        Path directory = place.resolveSibling("");
        if (hasLinks && Trees.exists(place) && !leadsThroughCurrent(place)) {
            // This file is in its final state, or was never changed, perhaps because its directory cannot be written
            // to.
            Files.deleteIfExists(draftOf(place));
        } else if (Files.isSymbolicLink(staged)) {
            Path target = Files.readSymbolicLink(staged);
            boolean wasRelative = target.startsWith(directory) && !target.equals(directory);
            link(place, wasRelative ? target.subpath(directory.getNameCount(), target.getNameCount()) : target);
        } else if (Trees.exists(staged)) {
            Trees.duplicate(staged, draft(place));
            replace(place);
        } else if (Files.isDirectory(directory)) {
            Files.deleteIfExists(draft(place));
            Files.deleteIfExists(place);
            removeWhileEmpty(directory);
            witness.changed();
        }
    }

    private boolean leadsThroughCurrent(Path place) throws IOException {
        return Files.isSymbolicLink(place)
                && Files.readSymbolicLink(place)
                        .endsWith(prefix.relativize(current).resolve(prefix.relativize(place)));
    }

    private void removeWhileEmpty(Path directory) {
        try {
            for (Path each = directory;
                    !each.equals(prefix) && Trees.isDirectory(each) && !isLinkedTo(each);
                    each = each.resolveSibling("")) {
                Files.delete(each);
            }
        } catch (IOException e) {
            // The directory still holds other files.
        }
    }

    /** The owner's {@code lib64 -> lib} must not be left dangling. */
    private boolean isLinkedTo(Path directory) throws IOException {
        if (prefix.equals(directory.getParent())) {
            for (Path other : Trees.children(prefix)) {
                if (Files.isSymbolicLink(other) && Files.exists(other) && Files.isSameFile(other, directory)) {
                    return true;
                }
            }
        }
        return false;
    }

    private void link(Path place, Path target) throws IOException {
        Files.createSymbolicLink(Trees.withParents(draft(place)), target);
        replace(place);
    }

    /** It lies beside its place, because {@code lib/} may be another file system. */
    private static Path draft(Path place) throws IOException {
        Files.deleteIfExists(draftOf(place));
        return draftOf(place);
    }

    private static Path draftOf(Path place) {
        return place.resolveSibling(".berth-draft");
    }

    private void replace(Path place) throws IOException {
        Files.move(draftOf(place), place, StandardCopyOption.ATOMIC_MOVE);
        // A rename between two names of one file does nothing.
        Files.deleteIfExists(draftOf(place));
        witness.changed();
    }
}
