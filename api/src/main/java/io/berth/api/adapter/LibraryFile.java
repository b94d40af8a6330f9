package io.berth.api.adapter;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.osgi.annotation.versioning.ProviderType;

/** A candidate that has been read but not loaded. Its dependencies may be missing. */
@ProviderType
public interface LibraryFile {
    /** Returns where it was found. */
    Path path();

    /**
     * Returns the name that it gives itself, if it has one.
     *
     * @since 1.1
     */
    Optional<String> soname();

    /** Tells whether the file itself defines a symbol. */
    boolean exports(String symbol);

    /** Returns the names of the functions that the file itself defines. On Windows it is empty. */
    Set<String> functions();

    /** Returns the symbols that it needs of other libraries. */
    Set<String> imports();

    /** Returns the names of the libraries that it links to directly. */
    List<String> needed();
}
