package io.berth.api.adapter;

import io.berth.api.Lease;
import java.nio.file.Path;
import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/** One generation, as its adapter sees it. It can be used until {@link Session#close} has returned. */
@ProviderType
public interface LoadedLibrary {
    /** Returns the name that it serves. */
    String name();

    /** Returns the file that it was copied from. */
    LibraryFile file();

    /**
     * Returns the path by which {@code dlopen} opens the private copy with all its dependencies. A plug-in is not mapped
     * before {@link Adapter#open}, so that its host can be asked to open this.
     */
    Path path();

    /** Returns the way to its functions and to native memory. Asking for it maps a plug-in. Berth closes it. */
    Lease lease();

    /** Copies bytes that do not overlap, between any addresses that the library sees. */
    void copy(long to, long from, long bytes);

    /** Returns the session of a plug-in's host, which this adapter opened and which outlasts the plug-in's. */
    Optional<Session> host();

    /**
     * Reports that it cannot go on, as when its device has gone. The backend is withdrawn and tried anew.
     *
     * @param reason goes on from the file's path, as in "has lost its device"
     */
    void lost(String reason);
}
