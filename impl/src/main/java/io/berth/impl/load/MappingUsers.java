package io.berth.impl.load;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongPredicate;

/**
 * Counts the generations that use a mapping which is no private copy's alone: that of a library which loads only once, or
 * of a common one. A function there runs as {@code init} for the first user that names it, and as {@code fini} for the last.
 *
 * <p>The counts are plain strings in the process's register, since other runtimes in the JVM may use the same mapping.
 *
 * @param contains whether an address lies in the mapping
 */
record MappingUsers(Map<Object, Object> register, String mapping, LongPredicate contains) {
    private static final String KEY = "io.berth.users.";

    /** An entry has this word once for each user, beside the names of the functions that have run as {@code init}. */
    private static final String USER = "*";

    /** Adds a user, and runs its {@code init} unless an earlier user has run the function of that name. */
    void join(Optional<String> init, Consumer<String> call) {
        synchronized (lock()) {
            List<String> words = read();
            init.filter(name -> !words.contains(name)).ifPresent(call.andThen(words::add));
            words.add(USER);
            register.put(KEY + mapping, String.join(" ", words));
        }
    }

    /** Removes a user, and runs its {@code fini} if it was the last. */
    void leave(Optional<String> fini, Consumer<String> call) {
        synchronized (lock()) {
            List<String> words = read();
            words.remove(USER);
            if (words.contains(USER)) {
                register.put(KEY + mapping, String.join(" ", words));
            } else {
                register.remove(KEY + mapping);
                fini.ifPresent(call);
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
