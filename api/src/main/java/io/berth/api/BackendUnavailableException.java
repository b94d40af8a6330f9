package io.berth.api;

import org.jspecify.annotations.Nullable;

/** The backend is not active, or the provider, lease or scope in use has ended. No native code ran. */
public class BackendUnavailableException extends BackendException {
    private static final long serialVersionUID = 1L;

    /** Creates one with a message. */
    public BackendUnavailableException(String message) {
        super(message);
    }

    /** Creates one with a message and a cause. */
    public BackendUnavailableException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
