package io.berth.impl.kind;

import io.berth.impl.inspect.Library;
import io.berth.impl.inspect.LocaleUse;
import io.berth.impl.inspect.Malformed;
import io.berth.impl.inspect.Tree;
import io.berth.impl.load.Clash;
import io.berth.impl.load.Copy;
import io.berth.impl.load.LearntSigns;
import io.berth.impl.load.Recognition;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * What shows, before anything has run, that a library needs a process of its own. What only running shows comes from its probe,
 * its survey and its guard.
 */
final class Signs {
    /** Every OpenMP runtime defines this, whatever its file is called. */
    private static final List<String> OF_OPENMP = List.of("omp_get_max_threads");

    private Signs() {}

    /** Takes a complete tree of ELF files, as the container would load it. */
    static Optional<String> of(String backend, Tree tree, Optional<Recognition> recognition, LearntSigns learnt) {
        return FileKind.familyOf(tree, recognition)
                .map(family -> Copy.LOADS_ONCE)
                .or(() -> first(tree, library -> library.elf().needsExecutableStack())
                        .map(library -> library + " needs an executable stack"))
                .or(() -> first(tree, Signs::isOpenMp)
                        .map(library -> "it brings an OpenMP runtime of its own, " + library))
                .or(() -> learnt.of(backend, tree))
                .or(() -> tree.modules().stream()
                        .findFirst()
                        .map(module -> "it opens modules by itself, such as " + module))
                .or(() -> Clash.in(tree).stream().findFirst().map(Clash::sign))
                .or(() -> LocaleUse.in(tree));
    }

    private static Optional<Library> first(Tree tree, Predicate<Library> showsIt) {
        return tree.privateLibraries().stream().filter(showsIt).findFirst();
    }

    private static boolean isOpenMp(Library library) {
        try {
            return !library.exported(OF_OPENMP).isEmpty();
        } catch (IOException | Malformed changed) {
            return false;
        }
    }
}
