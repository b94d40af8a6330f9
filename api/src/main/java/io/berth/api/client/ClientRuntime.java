package io.berth.api.client;

import io.berth.api.adapter.LibraryFile;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/** The service that gives a {@link ClientLinker} what it needs of the runtime. */
@ProviderType
public interface ClientRuntime {
    /**
     * Returns the backends that list a bundle as a client. It reads the declarations again first, and waits a few seconds at
     * most for that.
     *
     * @param client a symbolic name
     */
    List<String> backendsOf(String client) throws InterruptedException;

    /**
     * Returns a pin on a backend's active generation. A lazy backend is mapped first.
     *
     * @throws io.berth.api.BackendUnavailableException if it is not active, or runs in a process of its own
     */
    Pin pin(String backend);

    /** Reads a file without loading it. Returns nothing unless it is a shared library for this machine. */
    Optional<LibraryFile> inspect(Path file);
}
