package io.berth.api.bind;

import org.osgi.annotation.versioning.ProviderType;

/** Native memory that is freed together. Its pointers belong to the lease that opened it, and have stated lengths. */
@ProviderType
public interface MemoryScope extends AutoCloseable {
    /**
     * Returns zeroed memory that is aligned for any C type.
     *
     * @throws IllegalArgumentException if the size is negative
     * @throws io.berth.api.BackendException if there is not that much memory
     */
    Pointer allocate(long bytes);

    /** Returns a copy of a string, in UTF-8 and ending in NUL. */
    Pointer copyOf(String text);

    /** Returns a struct with the values of a record. */
    Pointer copyOf(Record struct);

    /** Ends the scope. Its memory is freed as soon as no running call uses it. Closing again does nothing. */
    @Override
    void close();
}
