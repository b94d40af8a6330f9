package io.berth.impl.os;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A shared library's file name: {@code libfoo.so.1.2}, {@code libfoo.1.2.dylib} or {@code libfoo-1.dll}.
 *
 * @param platform whose convention it follows
 * @param stem the name without version and extension
 * @param version it may be empty
 */
public record LibraryName(Platform platform, String stem, String version) {
    /** Highest version first, except that a name comes before those that extend it, as it is usually a link to one. */
    public static final Comparator<LibraryName> PREFERENCE = Comparator.comparing(
            LibraryName::numbers, (left, right) -> Arrays.compare(left, right, Comparator.reverseOrder()));

    private static final Map<Platform, Pattern> FORMS = Map.of(
            Platform.LINUX, Pattern.compile("(.+)\\.so(?:\\.(\\d+(?:\\.\\d+)*))?"),
            Platform.MACOS, Pattern.compile("(.+?)(?:\\.(\\d+(?:\\.\\d+)*))?\\.dylib"),
            Platform.WINDOWS, Pattern.compile("(.+?)(?:-(\\d+))?\\.dll", Pattern.CASE_INSENSITIVE));

    public static Optional<LibraryName> parse(String file) {
        for (Map.Entry<Platform, Pattern> form : FORMS.entrySet()) {
            Matcher match = form.getValue().matcher(file);
            if (match.matches()) {
                return Optional.of(
                        new LibraryName(form.getKey(), match.group(1), Objects.requireNonNullElse(match.group(2), "")));
            }
        }
        return Optional.empty();
    }

    public String unversioned() {
        return stem + platform.extension();
    }

    public String major() {
        return version.replaceFirst("\\..*", "");
    }

    /** Returns the name as a declaration would give it. */
    public String base() {
        return stem.replaceFirst("^lib(?=.)", "");
    }

    private BigInteger[] numbers() {
        return Arrays.stream(version.split("\\.", -1))
                .filter(part -> !part.isEmpty())
                .map(BigInteger::new)
                .toArray(BigInteger[]::new);
    }

    @Override
    public String toString() {
        if (version.isEmpty()) {
            return unversioned();
        }
        return switch (platform) {
            case LINUX -> unversioned() + "." + version;
            case MACOS -> stem + "." + version + platform.extension();
            case WINDOWS -> stem + "-" + version + platform.extension();
        };
    }
}
