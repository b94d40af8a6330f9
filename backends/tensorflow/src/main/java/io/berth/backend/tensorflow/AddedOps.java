package io.berth.backend.tensorflow;

import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * Remembers the ops that op libraries have added to a version of TensorFlow, whose registry lists them as its own from
 * then on. That registry outlasts this bundle and Berth's, so the names are kept in a system property, which does too.
 */
final class AddedOps {
    private static final String PROPERTY = "io.berth.tensorflow.added.";

    private AddedOps() {}

    static void add(String version, Collection<String> ops) {
        System.getProperties().compute(PROPERTY + version, (key, earlier) -> {
            Set<String> all = split(earlier == null ? "" : earlier.toString());
            all.addAll(ops);
            return String.join(",", all);
        });
    }

    static Set<String> of(String version) {
        return split(System.getProperty(PROPERTY + version, ""));
    }

    private static Set<String> split(String names) {
        return new TreeSet<>(names.isEmpty() ? List.of() : List.of(names.split(",", -1)));
    }
}
