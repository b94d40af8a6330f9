package io.berth.sources.install;

import io.berth.sources.support.Problem;
import io.berth.sources.support.Trees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/**
 * Gives each place in a prefix one name, though the owner's links, such as {@code lib64 -> lib}, give it several. Those
 * links are followed. An installed one is not, because two archives together could then write outside the prefix.
 */
final class Places {
    private final Path root;

    /** The path in the prefix of each installed file, by its real place. */
    private final Map<Path, Path> names = new HashMap<>();

    private final Map<Path, Path> realDirectories = new HashMap<>();
    private final Set<Path> checked = new HashSet<>();

    Places(Path root, Set<Path> installed) throws IOException {
        this.root = root;
        for (Path path : installed) {
            names.put(real(root.resolve(path)), path);
        }
    }

    /** Moves the files of a tree to a new directory, each under the name of its place. */
    void arrange(Path tree, Path arranged) throws IOException {
        Map<Path, Path> moves = new LinkedHashMap<>();
        for (Path path : Trees.leaves(tree)) {
            Path place = real(root.resolve(path));
            moves.put(
                    path,
                    names.computeIfAbsent(place, unused -> place.startsWith(root) ? root.relativize(place) : path));
        }
        Map<Path, Path> chosen = new LinkedHashMap<>();
        for (Map.Entry<Path, Path> move : moves.entrySet()) {
            Path path = move.getKey();
            if (move.getValue().startsWith(Prefix.RECORDS)) {
                throw new Problem("has a file '" + path + "' among Berth's records", "use another prefix");
            }
            requireOwners(root, path.resolveSibling(""), path.resolveSibling(""));
            Path other = chosen.putIfAbsent(move.getValue(), path);
            if (other != null) {
                chosen.put(move.getValue(), either(tree, other, path));
            }
        }
        Files.createDirectories(arranged);
        for (Map.Entry<Path, Path> each : chosen.entrySet()) {
            Files.move(tree.resolve(each.getValue()), Trees.withParents(arranged.resolve(each.getKey())));
        }
    }

    /** If a file and a link to it get the same place, the file is kept. */
    private Path either(Path tree, Path first, Path second) throws IOException {
        Path one = tree.resolve(first);
        Path other = tree.resolve(second);
        if (!Manifest.isCopy(one, other)
                && !(Files.isRegularFile(one) && Files.isRegularFile(other) && Files.mismatch(one, other) == -1)) {
            throw new Problem(
                    "has both '" + first + "' and '" + second + "', which are one file in " + root,
                    "use another prefix");
        }
        return Files.isSymbolicLink(one) ? second : first;
    }

    /** Refuses a path that leads through an installed file or link, also by way of the owner's links. */
    private void requireOwners(Path start, Path way, Path directory) throws IOException {
        Path step = way.isAbsolute() ? start.resolve(way.getRoot()) : start;
        for (Path name : way) {
            step = step.resolve(name);
            if (!checked.add(step)) {
                continue;
            }
            if (names.containsKey(real(step))) {
                throw noRoomFor(directory, root);
            }
            if (Files.isSymbolicLink(step) && Files.isDirectory(step)) {
                requireOwners(step.resolveSibling(""), Files.readSymbolicLink(step), directory);
            }
        }
    }

    static Problem noRoomFor(Path directory, Path root) {
        return new Problem(
                "has a directory '" + directory + "', where " + root + " has a file or a link",
                "remove what is in the way, or use another prefix");
    }

    /** Resolves the links above a path, as far as those directories exist. */
    private Path real(Path path) throws IOException {
        Path parent = path.getParent();
        if (parent == null) {
            return path;
        }
        Path directory = realDirectories.get(parent);
        if (directory == null) {
            directory = Files.isDirectory(parent) ? parent.toRealPath() : real(parent);
            realDirectories.put(parent, directory);
        }
        return directory.resolve(path.getFileName());
    }
}
