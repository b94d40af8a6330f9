package io.berth.api;

import io.berth.api.bind.MemoryScope;
import io.berth.api.op.Ops;
import org.osgi.annotation.versioning.ProviderType;

/**
 * A hold on one generation, for as long as handles or other native state live.
 *
 * <p>A lease does not delay a swap: it keeps the old generation working beside the new one. One that stays open long
 * after a swap is reported with its bundle. Once it is closed, its bindings and pointers throw
 * {@link BackendUnavailableException}, and so does every method here but {@link #generation}, {@link #isCurrent},
 * {@link #tensors} and
 * {@link #close}.
 */
@ProviderType
public interface Lease extends Ops, AutoCloseable {
    /**
     * Returns an implementation of an interface whose calls all go to this generation. While the lease is open, an
     * upgrade must have the interface's functions too.
     *
     * <p>An interface that extends {@code com.sun.jna.Library} is mapped by the JNA that it was compiled against, with the
     * options in its field {@code OPTIONS} if it has one. As in JNA, a missing function fails only when it is called. For a
     * backend in a process of its own, which JNA cannot reach, Berth's own rules apply instead.
     *
     * @param type an interface as {@link io.berth.api.bind} describes, or one for JNA
     * @throws MissingSymbolException if the library lacks a function that is not optional
     * @throws BindException if a method cannot be mapped
     */
    <T> T bind(Class<T> type);

    /** Tells whether this generation has a function. */
    boolean has(String symbol);

    /** Returns the number of the generation held. */
    long generation();

    /** Tells whether the lease is open and its generation still takes new calls and leases. */
    boolean isCurrent();

    /**
     * Runs an action once, on a thread of the runtime, when this generation stops being the active one, or at once if it
     * has stopped already. It does not run if the lease closes first. An exception from it is logged.
     */
    void onSuperseded(Runnable action);

    /** Adds a clean-up action for {@link #close} to run. An exception from it is logged, and the others still run. */
    void onClose(Runnable action);

    /** Returns a scope for native memory, which closes with this lease at the latest. */
    MemoryScope openScope();

    /**
     * Ends the lease, in these steps. They also run when the bundle releases the service.
     *
     * <ol>
     *   <li>New calls are refused.
     *   <li>Running calls finish.
     *   <li>The clean-up actions run, the last added first. On their thread, bindings and pointers still work.
     *   <li>Scopes are freed, retained callbacks are dropped, and the generation is released.
     * </ol>
     *
     * <p>If calls still run after ten seconds, or this method is called from a callback, it returns and the remaining
     * steps follow on another thread when the calls have finished. Closing again does nothing.
     */
    @Override
    void close();
}
