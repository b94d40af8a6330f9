package io.berth.api.dto;

import org.osgi.dto.DTO;

/**
 * A bundle whose JNI or JNA code is to get a backend's library.
 *
 * @since 1.2
 */
public class ClientDTO extends DTO {
    /** What a client runs on. */
    public enum State {
        /** No bundle of its name is installed. */
        ABSENT,
        /** It has not loaded the library yet. */
        WAITING,
        /** It runs on the content that is active. */
        CURRENT,
        /** It runs on other content than is active, until the backend is reloaded. */
        OUTDATED,
        /** It loads its library without Berth. */
        UNMANAGED
    }

    /** Its symbolic name. */
    public String name = "";

    /** What it runs on. */
    public State state = State.WAITING;

    /** The generation that it calls, or 0. */
    public long generation;

    /** In one line that can follow its name, what it runs on and what to do about that. */
    public String detail = "";

    /** How many of its earlier class loaders are still reachable, and so keep a generation from retiring. */
    public int staleLoaders;
}
