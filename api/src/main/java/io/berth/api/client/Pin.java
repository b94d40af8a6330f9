package io.berth.api.client;

import org.osgi.annotation.versioning.ProviderType;

/**
 * A hold on one generation in this process, for code that calls it by address.
 *
 * <p>Berth does not see such calls, so nothing but {@link #close} ends a pin. Unlike a lease, it outlasts a withdrawal of the
 * backend, and a stop of its holder or of the runtime.
 */
@ProviderType
public interface Pin extends AutoCloseable {
    /** Returns the number of the generation held. */
    long generation();

    /** Returns what that generation has loaded. */
    PrivateCopy copy();

    /** Returns the address of a function of the library or its dependencies, or zero. The C runtime's are left out. */
    long function(String symbol);

    /** Returns the address of any function or variable that the library can see, as {@code dlsym} does, or zero. */
    long symbol(String symbol);

    /**
     * Asks for the sole use of the generation's static state, such as the classes that a JNI library remembers. {@link
     * io.berth.api.BackendRuntime#renew} makes a generation that nobody has claimed.
     *
     * @return true for the first call on any pin of this generation, and false ever after
     */
    boolean claim();

    /** Lets the generation retire. No call may be running in it, and none may follow. Closing again does nothing. */
    @Override
    void close();
}
