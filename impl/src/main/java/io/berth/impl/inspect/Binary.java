package io.berth.impl.inspect;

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

    /** Returns the symbols that it takes from them. */
    Set<String> imports();
}
