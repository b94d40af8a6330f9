package io.berth.api;

import org.osgi.annotation.versioning.ProviderType;

/** Something that stays in force until it is closed or its bundle releases the service. */
@ProviderType
public interface Registration extends AutoCloseable {
    /** Ends it. Closing again does nothing. */
    @Override
    void close();
}
