package io.berth.impl.declare;

import java.util.Collections;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Version;

/**
 * That some consumers want a range of a backend.
 *
 * @param wired the highest version that the resolver has wired one of them to; a lower one serves only if that one cannot
 * @param wireHolds whether that bundle is still installed as it was, so that they wait for it if it is not started
 * @param consumers the bundles that require it; none if it was only named, as in a command
 */
public record Need(BackendKey key, Version wired, BooleanSupplier wireHolds, List<String> consumers) {
    public static Need unwired(BackendKey key, List<String> consumers) {
        return new Need(key, Version.emptyVersion, () -> false, consumers);
    }

    /** Tells whether a version is lower than the wired one. */
    public boolean isAbove(@Nullable Version version) {
        return version != null && version.compareTo(wired) < 0;
    }

    Need and(Need other) {
        return new Need(
                key,
                Collections.max(List.of(wired, other.wired)),
                () -> wireHolds.getAsBoolean() && other.wireHolds.getAsBoolean(),
                Stream.concat(consumers.stream(), other.consumers.stream())
                        .distinct()
                        .sorted()
                        .toList());
    }
}
