package io.berth.impl.stage;

import io.berth.impl.cache.Cache;
import io.berth.impl.cache.FileTrees;
import io.berth.impl.elf.ElfPatch;
import io.berth.impl.elf.ElfStub;
import io.berth.impl.inspect.Library;
import io.berth.impl.inspect.Tree;
import io.berth.impl.support.Failure.Step;
import io.berth.impl.support.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Makes private copies.
 *
 * <pre>
 * root/opt/acme/lib/libfoo.so.1.2   the copy, whose names start with a tag
 * load/4Qxfoo.so.1                  a link to it, by which the loader learns each of its new names
 * load/stub.so                      needs them all
 * </pre>
 *
 * <p>The caller checks afterwards that the originals have not changed since they were inspected. The copies then hold the
 * bytes that were inspected.
 */
public final class Stager {
    private static final int BUFFER_BYTES = 256 << 10;

    private Stager() {}

    public static Staged stage(String backend, Tree tree, Cache cache) throws Refusal {
        return stage(backend, tree, null, cache);
    }

    /** Copies an earlier copy. That one may still be mapped, so it cannot be loaded itself. */
    public static Staged restage(String backend, Staged earlier, Cache cache) throws Refusal {
        return stage(backend, earlier.tree(), earlier, cache);
    }

    static Path stubIn(Path staged) {
        return staged.resolve("load").resolve("stub.so");
    }

    private static Staged stage(String backend, Tree tree, @Nullable Staged earlier, Cache cache) throws Refusal {
        Path directory = cache.newDirectory(backend);
        Staged staged = null;
        try {
            Map<String, String> newNames = newNames(tree);
            Map<Library, String> hashes = new HashMap<>();
            for (Library library : tree.privateLibraries()) {
                if (library.elf().stackHeader() < 0) {
                    throw Step.STAGE.unloadable(
                            "would make the JVM's stacks executable, because " + library + " has no GNU_STACK segment",
                            "link it with -z noexecstack");
                }
                Path copy = Mirror.place(directory, library.real());
                Files.createDirectories(copy.resolveSibling(""));
                try (OutputStream out = Files.newOutputStream(copy, StandardOpenOption.CREATE_NEW)) {
                    hashes.put(
                            library,
                            copy(
                                    earlier == null
                                            ? library.real()
                                            : Mirror.place(earlier.directory(), library.real()),
                                    out));
                }
                ElfPatch.apply(copy, library.elf(), newNames);
            }
            if (!tree.root().isPrivate()) {
                hashes.put(tree.root(), copy(tree.root().real(), OutputStream.nullOutputStream()));
            }
            Mirror.linkTheRest(directory, tree);
            writeStub(directory, tree, newNames);
            staged = earlier == null
                    ? new Staged(directory, tree, hashes, content(tree, hashes))
                    : new Staged(directory, tree, earlier.hashes(), earlier.content());
            return staged;
        } catch (IOException e) {
            throw cache.unusable(e);
        } finally {
            if (staged == null) {
                FileTrees.delete(directory);
            }
        }
    }

    private static Map<String, String> newNames(Tree tree) throws Refusal {
        Map<String, String> newNames = new LinkedHashMap<>();
        for (Library library : tree.privateLibraries()) {
            List<String> names = namesOf(library, tree);
            for (String name : names) {
                if (!ElfPatch.canRename(name)) {
                    throw Step.STAGE.unloadable(
                            "has or needs a library named '" + name + "', which cannot be given a private name",
                            "link it with a SONAME that starts with 'lib'");
                }
            }
            String tag = Tags.unusedFor(names);
            names.forEach(name -> newNames.put(name, ElfPatch.renamed(name, tag)));
        }
        return newNames;
    }

    private static List<String> namesOf(Library library, Tree tree) {
        return tree.byName().entrySet().stream()
                .filter(each -> each.getValue().equals(library))
                .map(Map.Entry::getKey)
                .toList();
    }

    private static String copy(Path from, OutputStream to) throws IOException {
        MessageDigest digest = Sha256.newDigest();
        byte[] buffer = new byte[BUFFER_BYTES];
        try (InputStream in = Files.newInputStream(from)) {
            for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                digest.update(buffer, 0, count);
                to.write(buffer, 0, count);
            }
        }
        return HexFormat.of().formatHex(digest.digest());
    }

    /** Each copy is needed by its path first, which is then what {@code $ORIGIN} and {@code dladdr} tell it. */
    private static void writeStub(Path directory, Tree tree, Map<String, String> newNames) throws IOException {
        Path stub = stubIn(directory);
        Files.createDirectory(stub.resolveSibling(""));
        List<String> needed = new ArrayList<>();
        Set<String> runpath = new LinkedHashSet<>(List.of("$ORIGIN"));
        for (Library library : tree.libraries()) {
            if (library.isPrivate()) {
                Path copy = Mirror.place(directory, library.real());
                needed.add(copy.toString());
                for (String name : namesOf(library, tree)) {
                    String newName = newNames.getOrDefault(name, name);
                    Files.createSymbolicLink(stub.resolveSibling(newName), copy);
                    needed.add(newName);
                }
            } else {
                needed.add(library.name());
                runpath.add(library.path().resolveSibling("").toString());
            }
        }
        Files.write(stub, ElfStub.needing(needed, String.join(":", runpath)));
    }

    /** The place counts too for a library that can look around it, since another place may hold other data. */
    private static String content(Tree tree, Map<Library, String> hashes) {
        List<String> parts = new ArrayList<>();
        tree.libraries().forEach(library -> parts.add(hashes.getOrDefault(library, library.name())));
        Mirror.surrounded(tree)
                .forEach(library -> parts.add(library.real().resolveSibling("").toString()));
        return Sha256.of(parts);
    }
}
