package io.berth.impl.stage;

import io.berth.impl.os.Loader;
import java.util.Collection;
import java.util.function.BinaryOperator;

/** Hands out the three characters that make the names of a private copy unique in this process. */
final class Tags {
    /** A system property, so that the count survives a refresh of this bundle and spans frameworks. */
    private static final String COUNTER = "io.berth.tags";

    private static final String ALPHABET = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
    private static final int COUNT = Style.BEGINNING.count();

    /** How much of the alphabet the first character and the others may use. */
    enum Style {
        /** No lower case in front, where real libraries have "lib". */
        BEGINNING(36, 62),

        /** One letter case, and a digit in front, which no real extension has. */
        EXTENSION(10, 36);

        private final int initials;
        private final int base;

        Style(int initials, int base) {
            this.initials = initials;
            this.base = base;
        }

        private int count() {
            return initials * base * base;
        }

        private String spell(int number) {
            return "" + ALPHABET.charAt(number / base / base % initials) + ALPHABET.charAt(number / base % base)
                    + ALPHABET.charAt(number % base);
        }
    }

    private Tags() {}

    /** Returns a tag with which none of the names is loaded: the count wraps, and some copies are never unmapped. */
    static String unused(Style style, Collection<String> names, BinaryOperator<String> renamed) {
        for (int tries = 0; tries < style.count(); tries++) {
            String tag = style.spell(next());
            if (names.stream().noneMatch(name -> Loader.current().isLoaded(renamed.apply(name, tag)))) {
                return tag;
            }
        }
        throw new IllegalStateException(style.count() + " copies of " + names + " are mapped");
    }

    /** Returns the one tag of a family. No counted tag starts in lower case. */
    static String ofFamily(String family) {
        return "o"
                + Style.BEGINNING.spell(Math.floorMod(family.hashCode(), COUNT)).substring(1);
    }

    private static int next() {
        Object count = System.getProperties()
                .merge(
                        COUNTER,
                        "0",
                        (last, first) -> Integer.toString((Integer.parseInt(last.toString()) + 1) % COUNT));
        return Integer.parseInt(String.valueOf(count));
    }
}
