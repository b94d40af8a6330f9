package io.berth.impl.support;

/**
 * Leads a consumer's calls to a generation: the active one for a provider, and always the same for a lease.
 *
 * @param <T> what calls need of one generation; it is made once, and used until its gate has closed
 */
public interface Route<T> {
    /** Returns what the latest call used. */
    T current();

    /** Returns what to use after that has closed, or throws if no more calls can be made. */
    T next();
}
