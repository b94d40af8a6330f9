package io.berth.api;

/**
 * The process of an isolated backend has ended under a call or a lease. A call that was running may have had some of its
 * effect, and is not repeated. The message says how the process ended, and what it printed last.
 */
public class BackendCrashedException extends BackendException {
    private static final long serialVersionUID = 1L;

    /** Creates one with a message. */
    public BackendCrashedException(String message) {
        super(message);
    }
}
