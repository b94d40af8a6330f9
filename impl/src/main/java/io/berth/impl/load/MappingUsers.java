package io.berth.impl.load;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongPredicate;

/**
 * Counts the generations that use a mapping which is no private copy's alone: that of a library which loads only once, or
 * of a common one. A function there runs as {@code init} for the first user that names it, and as {@code fini} once the last
 * user has left.
 *
 * <p>The counts are plain strings in the process's register, since other runtimes in the JVM may use the same mapping.
 *
 * @param contains whether an address lies in the mapping
 */
record MappingUsers(Map<Object, Object> register, String mapping, LongPredicate contains) {
    private static final String KEY = "io.berth.users.";

    // An entry has one word for each user, the names of the functions that have run as init, and those that are due as
    // fini.
    private static final String USER = "*";
    private static final String DUE = "~";

    /** Adds a user, and runs its {@code init} unless an earlier user has run the function of that name. */
    void join(Optional<String> init, Consumer<String> call) {
        synchronized (lock()) {
            List<String> words = read();
            init.filter(name -> !words.contains(name)).ifPresent(call.andThen(words::add));
            words.add(USER);
            register.put(KEY + mapping, String.join(" ", words));
        }
    }

    /** Removes a user, and runs the {@code fini} functions of all who have left if it was the last. */
    void leave(Optional<String> fini, Consumer<String> call) {
        synchronized (lock()) {
            List<String> words = read();
            words.remove(USER);
            fini.map(name -> DUE + name).filter(word -> !words.contains(word)).ifPresent(words::add);
            if (words.contains(USER)) {
                register.put(KEY + mapping, String.join(" ", words));
            } else {
                register.remove(KEY + mapping);
                words.stream()
                        .filter(word -> word.startsWith(DUE))
                        .map(word -> word.substring(DUE.length()))
                        .forEach(call);
            }
        }
    }

    private List<String> read() {
        return new ArrayList<>(
                register.get(KEY + mapping) instanceof String entry ? List.of(entry.split(" ")) : List.of());
    }

    /** An interned string is the one object that class loaders which do not know each other can share. */
    private Object lock() {
        return (KEY + mapping).intern();
    }
}
