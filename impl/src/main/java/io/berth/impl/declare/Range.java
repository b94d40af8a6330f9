package io.berth.impl.declare;

import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Version;

/**
 * The versions of a backend that a consumer can take. Two are equal if they read the same.
 *
 * @param text such as {@code [1.2,2)}, or a filter that no interval stands for
 */
public record Range(String text, Predicate<Version> includes) {
    private static final Pattern INTERVAL = Pattern.compile("\\[([^,]+),([^,]*)([)\\]])");

    /** Returns the versions from one up to another, which is left out. With no ceiling, there is no end. */
    public static Range between(Version floor, @Nullable Version ceiling) {
        return new Range(
                "[" + shortest(floor) + "," + (ceiling == null ? "" : shortest(ceiling)) + ")",
                version -> version.compareTo(floor) >= 0 && (ceiling == null || version.compareTo(ceiling) < 0));
    }

    /** Returns the versions from one to another, with both. */
    public static Range through(Version floor, Version last) {
        return new Range(
                "[" + shortest(floor) + "," + shortest(last) + "]",
                version -> version.compareTo(floor) >= 0 && version.compareTo(last) <= 0);
    }

    /** Reads an interval as it is written here, or a version, which stands for all that begin with its parts. */
    static Optional<Range> parse(String text) {
        try {
            Matcher interval = INTERVAL.matcher(text);
            if (interval.matches()) {
                String ceiling = interval.group(2);
                if (interval.group(3).equals("]")) {
                    return Optional.of(through(new Version(interval.group(1).strip()), new Version(ceiling.strip())));
                }
                return Optional.of(between(
                        new Version(interval.group(1).strip()),
                        ceiling.isBlank() ? null : new Version(ceiling.strip())));
            }
            Version given = new Version(text);
            return Optional.of(
                    switch (text.split("\\.", -1).length) {
                        case 1 -> between(given, new Version(given.getMajor() + 1, 0, 0));
                        case 2 -> between(given, new Version(given.getMajor(), given.getMinor() + 1, 0));
                        case 3 -> between(given, new Version(given.getMajor(), given.getMinor(), given.getMicro() + 1));
                        default -> new Range(text, given::equals);
                    });
        } catch (IllegalArgumentException noVersion) {
            return Optional.empty();
        }
    }

    private static String shortest(Version version) {
        return version.getQualifier().isEmpty() ? version.toString().replaceFirst("(\\.0)+$", "") : version.toString();
    }

    /** What has no version is in every range. */
    public boolean admits(@Nullable Version version) {
        return version == null || includes.test(version);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Range range && text.equals(range.text);
    }

    @Override
    public int hashCode() {
        return text.hashCode();
    }

    @Override
    public String toString() {
        return text;
    }
}
