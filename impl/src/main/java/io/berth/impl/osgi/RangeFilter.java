package io.berth.impl.osgi;

import io.berth.api.BackendDeclaration;
import io.berth.impl.declare.Range;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.osgi.framework.Filter;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.framework.Version;

/** Reads the filters of requirements in the namespace {@code berth.backend}. */
final class RangeFilter {
    private static final Pattern NAME = Pattern.compile("\\(\\s*(?:name|berth\\.backend)\\s*=([\\w+.-]+)\\)");
    private static final Pattern VERSION = Pattern.compile("\\(\\s*version\\s*[<>~]?=");
    private static final Pattern CEILING = Pattern.compile("\\(!\\(version>=([\\w.-]+)\\)\\)");
    private static final Pattern LAST = Pattern.compile("\\(version<=([\\w.-]+)\\)");
    private static final Pattern FLOOR = Pattern.compile("\\(version>=([\\w.-]+)\\)");

    /** How {@code @RequireBackend} lets in a capability without a version. Every version that is judged here has one. */
    private static final String OR_NONE = "(|(!(version=*))(&";

    private RangeFilter() {}

    /** Returns the names that a filter asks for. */
    static List<String> namesIn(String filter) {
        return NAME.matcher(filter)
                .results()
                .map(match -> match.group(1))
                .distinct()
                .toList();
    }

    /**
     * Returns the versions of a name that a filter accepts, or nothing if it does not speak of versions.
     *
     * @param others the rest of the attributes that it may ask for
     */
    static Optional<Range> of(String filter, String name, Map<String, Object> others) {
        if (!VERSION.matcher(filter).find()) {
            return Optional.empty();
        }
        try {
            Filter parsed = FrameworkUtil.createFilter(filter);
            return Optional.of(interval(parsed.toString().replace(OR_NONE, "(&(&"))
                    .orElseGet(() -> new Range(parsed.toString(), version -> {
                        Map<String, Object> attributes = new HashMap<>(others);
                        attributes.putAll(Map.of("name", name, BackendDeclaration.NAMESPACE, name, "version", version));
                        return parsed.matches(attributes);
                    })));
        } catch (InvalidSyntaxException e) {
            // The framework installs no bundle with such a filter.
            throw new IllegalArgumentException(e);
        }
    }

    /** Nearly every filter is an interval. Consumers that spell the same one in two ways then have one service. */
    private static Optional<Range> interval(String filter) {
        String withoutCeilings = CEILING.matcher(filter).replaceAll("");
        String rest =
                LAST.matcher(FLOOR.matcher(withoutCeilings).replaceAll("")).replaceAll("");
        if (rest.contains("|") || rest.contains("!") || VERSION.matcher(rest).find()) {
            return Optional.empty();
        }
        try {
            Version floor = bounds(FLOOR, withoutCeilings)
                    .max(Comparator.naturalOrder())
                    .orElse(Version.emptyVersion);
            Optional<Version> ceiling = bounds(CEILING, filter).min(Comparator.naturalOrder());
            return bounds(LAST, filter)
                    .min(Comparator.naturalOrder())
                    .filter(last -> ceiling.isEmpty() || last.compareTo(ceiling.get()) < 0)
                    .map(last -> Range.through(floor, last))
                    .or(() -> Optional.of(Range.between(floor, ceiling.orElse(null))));
        } catch (IllegalArgumentException noVersion) {
            return Optional.empty();
        }
    }

    private static Stream<Version> bounds(Pattern bound, String filter) {
        return bound.matcher(filter).results().map(match -> new Version(match.group(1)));
    }
}
