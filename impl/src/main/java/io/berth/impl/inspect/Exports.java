package io.berth.impl.inspect;

import java.io.IOException;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;

/** The symbols that an open library defines for others. They are looked up one by one, as the loader does. */
@FunctionalInterface
public interface Exports {
    boolean contains(String name) throws IOException, Malformed;

    static Set<String> among(Collection<String> names, Exports exports) throws IOException, Malformed {
        Set<String> found = new HashSet<>();
        for (String name : names) {
            if (exports.contains(name)) {
                found.add(name);
            }
        }
        return found;
    }
}
