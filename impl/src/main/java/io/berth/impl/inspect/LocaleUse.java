package io.berth.impl.inspect;

import io.berth.impl.os.Libc;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Tells whether a library would read or write text by the JVM's locale. A JVM takes that from the environment, while a C program
 * starts in the locale {@code C}.
 */
public final class LocaleUse {
    private static final int LC_NUMERIC = 1;
    private static final int LC_COLLATE = 3;

    private static final Pattern PLAIN = Pattern.compile("C|POSIX|C\\..*");
    private static final Predicate<String> PARSES = Pattern.compile(
                    "(__isoc\\d+_)?(strto(d|f|ld)|atof|v?[sf]scanf)|localeconv|nl_langinfo")
            .asMatchPredicate();
    private static final Predicate<String> PRINTS =
            Pattern.compile("_*v?(sn?|as|f)printf(_chk)?").asMatchPredicate();
    private static final Predicate<String> FLOAT_FORMAT =
            Pattern.compile("%[-+#0-9.*]*[lL]?[efg]").asPredicate();
    private static final Set<String> COMPARES = Set.of("strcoll", "strxfrm", "wcscoll", "wcsxfrm");

    /** It uses the locale only for its own extended type, and every Fortran library links to it. */
    private static final String QUADMATH = "libquadmath";

    private LocaleUse() {}

    /** Returns a clause that can follow "because". */
    public static Optional<String> in(Tree tree) {
        // The radix character's number in nl_langinfo is the first of its category.
        boolean otherRadix =
                !Libc.text(Libc.call("nl_langinfo", LC_NUMERIC << 16)).equals(".");
        boolean otherOrder = !PLAIN.matcher(Libc.text(Libc.call("setlocale", LC_COLLATE, 0L)))
                .matches();
        for (Library library : otherRadix || otherOrder ? tree.privateLibraries() : List.<Library>of()) {
            Collection<String> imports = library.binary().imports();
            if (imports.contains("uselocale")
                    || imports.contains("__uselocale")
                    || library.name().startsWith(QUADMATH)) {
                continue;
            }
            if (otherRadix
                    && (imports.stream().anyMatch(PARSES)
                            || (imports.stream().anyMatch(PRINTS) && hasFloatFormat(library)))) {
                return Optional.of(library + " would read or write numbers with the decimal sign of the JVM's locale");
            }
            if (otherOrder && imports.stream().anyMatch(COMPARES::contains)) {
                return Optional.of(library + " would sort text by the JVM's locale");
            }
        }
        return Optional.empty();
    }

    private static boolean hasFloatFormat(Library library) {
        AtomicBoolean found = new AtomicBoolean();
        try {
            CStrings.forEach(library, text -> found.compareAndSet(false, FLOAT_FORMAT.test(text)));
        } catch (IOException changed) {
            // Its stamp shows that, and it is inspected again.
        }
        return found.get();
    }
}
