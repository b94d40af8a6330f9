package io.berth.api;

import org.jspecify.annotations.Nullable;

/** The root of every failure that Berth reports. */
public class BackendException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** Creates one with a message. */
    public BackendException(String message) {
        super(message);
    }

    /** Creates one with a message and a cause. */
    public BackendException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
