package io.berth.api.client;

import io.berth.api.dto.ClientDTO;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * Gives clients their library. Register it as a service; the runtime uses the first one.
 *
 * <p>Set its service properties again whenever {@link #carriedBy} or {@link #vet} may answer differently, as after the update
 * of a client. The runtime then asks again. Clients are named by their symbolic names. Any thread may call these methods.
 */
@ConsumerType
public interface ClientLinker {
    /**
     * Returns the libraries that a client has brought with it. Those that a backend's name or its key {@code library} names are
     * that backend's candidates, after all others but the system's. It is asked at every scan, so it must be quick.
     */
    List<Path> carriedBy(String client);

    /**
     * Judges a candidate for one client, after the probe and before this process loads it.
     *
     * @param active what it would replace
     * @throws io.berth.api.BackendException to refuse it, which is a {@link io.berth.api.MissingSymbolException} if it works but
     *     lacks a function. The message continues a sentence that starts with the file's path.
     */
    void vet(String backend, String client, PrivateCopy candidate, Optional<PrivateCopy> active)
            throws InterruptedException;

    /**
     * Brings a backend's clients onto its active generation, and returns when they are there. This is called after an operator's
     * reload or rollback.
     *
     * @throws io.berth.api.BackendException with the reason, if that has failed
     */
    void move(String backend) throws InterruptedException;

    /** Tells what each installed bundle of a symbolic name runs on. */
    List<ClientDTO> status(String backend, String client, Optional<PrivateCopy> active);
}
