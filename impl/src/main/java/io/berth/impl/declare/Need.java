package io.berth.impl.declare;

import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.osgi.framework.Version;

/**
 * That some consumers want a range of a backend.
 *
 * @param wired the highest version that the resolver has wired one of them to; a lower one serves only if that one cannot
 * @param consumers the bundles that require it; none if it was only named, as in a command
 */
public record Need(BackendKey key, Version wired, List<String> consumers) {
    Need and(Need other) {
        return new Need(
                key,
                Collections.max(List.of(wired, other.wired)),
                Stream.concat(consumers.stream(), other.consumers.stream())
                        .distinct()
                        .sorted()
                        .toList());
    }
}
