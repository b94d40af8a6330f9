package io.berth.impl.declare;

import java.util.Comparator;

/**
 * What has one succession of generations and one service. Declarations with the same key compete for it, and those with
 * different keys serve side by side.
 *
 * @param version empty for a backend that is known by its name alone, as every declaration's is
 */
public record BackendKey(String name, String version) implements Comparable<BackendKey> {
    private static final Comparator<BackendKey> ORDER =
            Comparator.comparing(BackendKey::name).thenComparing(BackendKey::version);

    public static BackendKey of(String name) {
        return new BackendKey(name, "");
    }

    @Override
    public int compareTo(BackendKey other) {
        return ORDER.compare(this, other);
    }
}
