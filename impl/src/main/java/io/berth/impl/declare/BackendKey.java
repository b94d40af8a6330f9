package io.berth.impl.declare;

import java.util.Comparator;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Version;

/**
 * What has one succession of generations and one service: a name alone, or a name for the consumers of one range.
 *
 * <p>The name alone sorts before its ranges.
 */
public record BackendKey(String name, Optional<Range> range) implements Comparable<BackendKey> {
    private static final Comparator<BackendKey> ORDER = Comparator.comparing(BackendKey::name)
            .thenComparing(key -> key.range.map(Range::text).orElse(""));

    public static BackendKey of(String name) {
        return new BackendKey(name, Optional.empty());
    }

    /** Reads {@code NAME} or {@code NAME@VERSION}. Any other text is taken for a name, which nothing can declare. */
    public static BackendKey parse(String text) {
        int at = text.indexOf('@');
        Optional<Range> range = at < 0 ? Optional.empty() : Range.parse(text.substring(at + 1));
        return range.isEmpty() ? of(text) : new BackendKey(text.substring(0, at), range);
    }

    public boolean admits(@Nullable Version version) {
        return range.isEmpty() || range.get().admits(version);
    }

    @Override
    public int compareTo(BackendKey other) {
        return ORDER.compare(this, other);
    }

    @Override
    public String toString() {
        return range.map(versions -> name + "@" + versions).orElse(name);
    }
}
