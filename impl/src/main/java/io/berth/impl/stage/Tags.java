package io.berth.impl.stage;

import io.berth.impl.elf.ElfPatch;
import io.berth.impl.process.Libc;
import java.util.Collection;

/** Hands out the prefixes that make the names of a private copy unique in this process. */
final class Tags {
    /** A system property, so that the count survives a refresh of this bundle and spans frameworks. */
    private static final String COUNTER = "io.berth.tags";

    private static final String ALPHABET = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

    /** No lower case in front, where real libraries have "lib". */
    private static final int INITIALS = 36;

    private static final int COUNT = INITIALS * ALPHABET.length() * ALPHABET.length();

    private Tags() {}

    /** Returns a tag with which none of the names is loaded: the count wraps, and some copies are never unmapped. */
    static String unusedFor(Collection<String> names) {
        for (int tries = 0; tries < COUNT; tries++) {
            String tag = next();
            if (names.stream().noneMatch(name -> Libc.isLoaded(ElfPatch.renamed(name, tag)))) {
                return tag;
            }
        }
        throw new IllegalStateException(COUNT + " copies of " + names + " are mapped");
    }

    private static String next() {
        Object count = System.getProperties()
                .merge(
                        COUNTER,
                        "0",
                        (last, first) -> Integer.toString((Integer.parseInt(last.toString()) + 1) % COUNT));
        int number = Integer.parseInt(String.valueOf(count));
        int base = ALPHABET.length();
        return "" + ALPHABET.charAt(number / base / base) + ALPHABET.charAt(number / base % base)
                + ALPHABET.charAt(number % base);
    }
}
