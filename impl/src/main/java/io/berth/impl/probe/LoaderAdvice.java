package io.berth.impl.probe;

import io.berth.impl.inspect.ElfFile;
import io.berth.impl.inspect.Library;
import io.berth.impl.inspect.Malformed;
import io.berth.impl.inspect.Sharing;
import io.berth.impl.inspect.Tree;
import io.berth.impl.support.Failure;
import java.io.IOException;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the cure for a refusal by the loader, which gives nothing but a line of text. */
final class LoaderAdvice {
    private static final Pattern MANGLED = Pattern.compile("\\b_Z\\w+");
    private static final Pattern NESTING = Pattern.compile("_Z(?:N[rVK]*[RO]?)?");
    private static final Pattern LENGTH = Pattern.compile("\\d{1,4}");
    private static final Pattern SPECIAL_MEMBER = Pattern.compile("[CD]\\d|[a-z][a-zA-Z]");

    /** The newer ABI puts this into each name that has a string or a list in its type: as a namespace, or as a tag. */
    private static final String NEWER_ABI = "cxx11";

    private LoaderAdvice() {}

    static String of(String loadersText, Tree tree) {
        if (loadersText.contains("static TLS")) {
            return "it needs more static TLS than the JVM has left: remove isolation = none, build it with"
                    + " -ftls-model=global-dynamic, or start the JVM with GLIBC_TUNABLES=glibc.rtld.optional_static_tls="
                    + staticTlsFor(tree);
        }
        Matcher symbol = MANGLED.matcher(loadersText);
        return (symbol.find() ? otherStringAbi(symbol.group(), tree) : Optional.<String>empty())
                .orElse(
                        loadersText.contains("symbol")
                                ? "an undefined symbol means that it was built against other libraries than these, or not linked to one that it needs"
                                : Failure.ANOTHER_BUILD);
    }

    /** Leaves room for a second generation, and for what the JVM's own libraries take. */
    private static long staticTlsFor(Tree tree) {
        return 4096
                + 2
                        * tree.all()
                                .mapToLong(
                                        library -> library.binary() instanceof ElfFile elf ? elf.staticTlsBytes() : 0)
                                .sum();
    }

    private static Optional<String> otherStringAbi(String wanted, Tree tree) {
        String name = nameOf(wanted);
        boolean wantsNewer = wanted.contains(NEWER_ABI);
        return tree.libraries().stream()
                .filter(library -> library.sharing() != Sharing.RUNTIME)
                .filter(library -> functionsOf(library).stream()
                        .anyMatch(other -> other.startsWith(name)
                                && nameOf(other).equals(name)
                                && (wantsNewer ? areTwins(wanted, other) : areTwins(other, wanted))))
                .findFirst()
                .map(library ->
                        library.path() + " has that function for the other ABI of std::string: build what calls it with"
                                + " -D_GLIBCXX_USE_CXX11_ABI=" + (wantsNewer ? 0 : 1) + ", or install matching builds");
    }

    /** Tells two ABIs from two overloads. The older name has a string or a list too, unless only its result is one. */
    private static boolean areTwins(String newer, String older) {
        return newer.contains(NEWER_ABI)
                && !older.contains(NEWER_ABI)
                && (newer.replace("B5" + NEWER_ABI, "").equals(older)
                        || Stream.of("Ss", "Sb", "St4list").anyMatch(older::contains));
    }

    /** Returns the start of a mangled symbol, which has the function's qualified name and none of its types. */
    private static String nameOf(String symbol) {
        Matcher nesting = NESTING.matcher(symbol);
        int end = nesting.lookingAt() ? nesting.end() : 0;
        boolean nested = symbol.startsWith("_ZN");
        Matcher length = LENGTH.matcher(symbol);
        while (length.region(end, symbol.length()).lookingAt()) {
            end = Math.min(symbol.length(), length.end() + Integer.parseInt(length.group()));
            if (!nested) {
                return symbol.substring(0, end);
            }
        }
        Matcher special = SPECIAL_MEMBER.matcher(symbol).region(end, symbol.length());
        return symbol.substring(0, special.lookingAt() ? special.end() : end);
    }

    private static Set<String> functionsOf(Library library) {
        try {
            return library.functions();
        } catch (IOException | Malformed changed) {
            // Its stamp shows that, and it is tried again.
            return Set.of();
        }
    }
}
