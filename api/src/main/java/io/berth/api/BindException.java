package io.berth.api;

import org.jspecify.annotations.Nullable;

/** An interface or record cannot be mapped to C. The message names the method or field. */
public class BindException extends BackendException {
    private static final long serialVersionUID = 1L;

    /** Creates one with a message. */
    public BindException(String message) {
        super(message);
    }

    /** Creates one with a message and a cause. */
    public BindException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
