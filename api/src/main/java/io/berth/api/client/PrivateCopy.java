package io.berth.api.client;

import io.berth.api.adapter.LibraryFile;
import java.nio.file.Path;
import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/** A library with its dependencies, as Berth has copied it. */
@ProviderType
public interface PrivateCopy {
    /** Returns the library. Its symbols are read from the copy, and its path is the original's. */
    LibraryFile file();

    /** Returns the path by which {@code dlopen} opens the copy with all its dependencies. */
    Path path();

    /** Returns a text that is equal for two copies of the same files. */
    String content();

    /** Returns the function that its declaration wants called before any other. */
    Optional<String> init();
}
