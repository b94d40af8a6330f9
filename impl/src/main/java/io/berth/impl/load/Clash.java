package io.berth.impl.load;

import io.berth.impl.inspect.Library;
import io.berth.impl.inspect.Malformed;
import io.berth.impl.inspect.Sharing;
import io.berth.impl.inspect.Tree;
import io.berth.impl.os.Libc;
import io.berth.impl.os.Mappings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * A library that would not be the one that runs in this process, because the process has another in its place.
 *
 * <p>The loader looks a symbol up in the program and its libraries before it looks in a library that was opened later. So a
 * private copy of zlib loses to the JVM's, whatever it is called, and a library's own {@code malloc} loses to the C library's.
 *
 * @param rival the file that this process would use
 * @param sign says so in a sentence that starts with "it"
 */
public record Clash(Library library, String rival, String sign) {
    private static final Pattern C_LIBRARY = Pattern.compile("libc[.-].*");

    /** Returns at most one for each of a tree's ELF libraries. */
    public static List<Clash> in(Tree tree) {
        Set<String> imports = new HashSet<>();
        tree.privateLibraries()
                .forEach(library -> imports.addAll(library.binary().imports()));
        List<String> known = imports.stream().filter(Clash::isGlobal).sorted().toList();
        List<Clash> clashes = new ArrayList<>();
        for (Library library : tree.libraries()) {
            try {
                if (library.sharing() == Sharing.COMMON) {
                    ofCommon(library).ifPresent(clashes::add);
                } else if (library.isPrivate()
                        && (library.neededBy() == null
                                || !library.exported(imports).isEmpty())) {
                    Set<String> lost = new TreeSet<>(library.exported(known));
                    library.ownReferences().stream().filter(Clash::isGlobal).forEach(lost::add);
                    ofPrivate(library, lost, tree).ifPresent(clashes::add);
                }
            } catch (IOException | Malformed changed) {
                // Its stamp shows that, and it is inspected again.
            }
        }
        return clashes;
    }

    private static boolean isGlobal(String symbol) {
        return Libc.symbol(0, symbol) != 0;
    }

    private static Optional<Clash> ofPrivate(Library library, Set<String> lost, Tree tree) throws IOException {
        Mappings mappings = lost.isEmpty() ? Mappings.NONE : Mappings.read();
        Set<String> harmless = new HashSet<>();
        for (String symbol : lost) {
            Mappings.Region rival = mappings.at(Libc.symbol(0, symbol)).orElse(null);
            if (rival != null
                    && harmless.add(rival.file())
                    && !comesFirstAnyway(rival, library, tree)
                    && !isSame(rival, library)) {
                return Optional.of(new Clash(
                        library,
                        rival.file(),
                        "it would get " + symbol + " from the JVM's " + rival.file() + ", and not from " + library));
            }
        }
        return Optional.empty();
    }

    /** A C program looks in the library that it is linked to, then in the C library, and then in their dependencies. */
    private static boolean comesFirstAnyway(Mappings.Region rival, Library library, Tree tree) {
        return (library.neededBy() != null
                        && C_LIBRARY.matcher(rival.fileName()).matches())
                || tree.libraries().stream()
                        .takeWhile(each -> !each.equals(library))
                        .anyMatch(each ->
                                !each.isPrivate() && each.real().toString().equals(rival.file()));
    }

    private static boolean isSame(Mappings.Region mapped, Library library) throws IOException {
        return !mapped.deleted() && Files.mismatch(Path.of(mapped.file()), library.real()) < 0;
    }

    /** The loader gives a name that it knows to everyone, even when that file has been upgraded or another was found. */
    private static Optional<Clash> ofCommon(Library library) throws IOException {
        OptionalLong inside = Libc.addressIn(library.name());
        Mappings.Region loaded =
                inside.isEmpty() ? null : Mappings.read().at(inside.getAsLong()).orElse(null);
        return loaded == null || isSame(loaded, library)
                ? Optional.empty()
                : Optional.of(new Clash(
                        library,
                        loaded.file(),
                        "it needs " + library + ", and the JVM has another " + library.name() + " loaded already"));
    }
}
