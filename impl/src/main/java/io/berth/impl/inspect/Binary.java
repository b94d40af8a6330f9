package io.berth.impl.inspect;

import java.io.IOException;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a shared library of any format tells the loader. */
public interface Binary {
    /** Returns the name that it gives itself, where the loader goes by that and not by its file's. */
    @Nullable
    String soname();

    /** Returns the names of the libraries that it links to. */
    List<String> needed();

    /** Returns the names of all the libraries that the loader brings in with it. */
    default List<String> dependencies() {
        return needed();
    }

    /** Tells whether the loader goes on without one of its dependencies. */
    default boolean canDoWithout(String dependency) {
        return false;
    }

    /** Returns the symbols that it takes from them. */
    Set<String> imports();

    /** Looks some names up in an open library, one by one as the loader does. */
    interface Exports {
        boolean contains(String name) throws IOException, Malformed;
    }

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
