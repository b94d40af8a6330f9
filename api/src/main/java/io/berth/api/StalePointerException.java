package io.berth.api;

import org.jspecify.annotations.Nullable;

/** A pointer's lease or scope has closed, or it or a resident tensor was passed to another generation. */
public class StalePointerException extends BackendUnavailableException {
    private static final long serialVersionUID = 1L;

    /** Creates one with a message. */
    public StalePointerException(String message) {
        super(message);
    }

    /** Creates one with a message and a cause. */
    public StalePointerException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
