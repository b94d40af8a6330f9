package io.berth.impl.find;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A shared library's file name, such as {@code libfoo.so.1.2}.
 *
 * @param unversioned the name up to and with {@code .so}
 * @param version what follows, without its dot; it may be empty
 */
public record LibraryName(String unversioned, String version) {
    /** Highest version first, except that a name comes before those that extend it, as it is usually a link to one. */
    static final Comparator<LibraryName> PREFERENCE = Comparator.comparing(
            LibraryName::numbers, (left, right) -> Arrays.compare(left, right, Comparator.reverseOrder()));

    private static final Pattern FORM = Pattern.compile("(.+\\.so)(?:\\.(\\d+(?:\\.\\d+)*))?");

    public static Optional<LibraryName> parse(String file) {
        Matcher match = FORM.matcher(file);
        return match.matches()
                ? Optional.of(new LibraryName(match.group(1), match.group(2) == null ? "" : match.group(2)))
                : Optional.empty();
    }

    public String major() {
        return version.replaceFirst("\\..*", "");
    }

    /** Returns the name as a declaration would give it. */
    public String base() {
        return unversioned.replaceFirst("^lib(?=.+\\.so$)", "").replaceFirst("\\.so$", "");
    }

    private BigInteger[] numbers() {
        return Arrays.stream(version.split("\\.", -1))
                .filter(part -> !part.isEmpty())
                .map(BigInteger::new)
                .toArray(BigInteger[]::new);
    }

    @Override
    public String toString() {
        return version.isEmpty() ? unversioned : unversioned + "." + version;
    }
}
