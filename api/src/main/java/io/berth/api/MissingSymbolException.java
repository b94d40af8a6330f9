package io.berth.api;

import org.jspecify.annotations.Nullable;

/** The library lacks a function: at {@code bind} if it is required, at the call if it is optional. */
public class MissingSymbolException extends BindException {
    private static final long serialVersionUID = 1L;

    /** Creates one with a message. */
    public MissingSymbolException(String message) {
        super(message);
    }

    /** Creates one with a message and a cause. */
    public MissingSymbolException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
