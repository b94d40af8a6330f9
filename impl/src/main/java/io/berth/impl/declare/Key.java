package io.berth.impl.declare;

import java.util.List;
import java.util.Set;

/**
 * One key of a declaration or of the settings. Parsing, messages and the forms of consoles all come from this.
 *
 * @param byDefault the text that counts when the key is left out
 * @param choices all that the value may be, or empty if it is free
 */
public record Key<T>(
        String name,
        Form form,
        String byDefault,
        List<String> choices,
        String description,
        Parser<T> parser,
        Set<Trait> traits) {

    /** How a console lets a user enter the value. */
    public enum Form {
        TEXT,
        LIST,
        FLAG
    }

    /** What sets a declaration's key apart from the usual one, which is for libraries and takes effect without a swap. */
    enum Trait {
        ALSO_FOR_AN_ALIAS,
        ONLY_WITH_ISOLATION,
        NEEDS_A_NEW_GENERATION,
        /** It may also be given as {@code name.label}, any number of times. Its value is a list of what they all hold. */
        LABELLED
    }

    /** Turns what a user wrote into a checked value. */
    interface Parser<T> {
        T parse(Entry entry) throws InvalidInput;
    }

    /** A console's form sends every key, so one that has its default does not count as set. */
    boolean isSetIn(Entry entry) throws InvalidInput {
        if (traits.contains(Trait.LABELLED)) {
            return !entry.verbatim().isEmpty();
        }
        return !entry.list().stream().allMatch(byDefault::equalsIgnoreCase);
    }
}
