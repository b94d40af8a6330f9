package io.berth.impl.declare;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Finds what a mistyped name may have meant. */
public final class NearNames {
    private static final int MAX_SUGGESTIONS = 3;

    private NearNames() {}

    public static List<String> of(String typed, Collection<String> known) {
        LevenshteinDistance bounded = new LevenshteinDistance(typed.length() < 4 ? 1 : 2);
        record Near(String name, int distance) {}
        return known.stream()
                .map(name ->
                        new Near(name, bounded.apply(typed.toLowerCase(Locale.ROOT), name.toLowerCase(Locale.ROOT))))
                .filter(near -> near.distance() >= 0)
                .sorted(Comparator.comparingInt(Near::distance).thenComparing(Near::name))
                .map(Near::name)
                .limit(MAX_SUGGESTIONS)
                .toList();
    }
}
