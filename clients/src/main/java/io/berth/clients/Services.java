package io.berth.clients;

import io.berth.api.BackendException;
import io.berth.api.BackendRuntime;
import io.berth.api.BackendUnavailableException;
import io.berth.api.client.ClientRuntime;
import io.berth.api.client.Pin;
import java.util.Optional;
import org.osgi.framework.BundleContext;
import org.osgi.util.tracker.ServiceTracker;

/** Berth's runtime, which may come and go while clients keep running. */
final class Services implements AutoCloseable {
    /** Only other class loaders that ask at the same moment can take a new generation away. */
    private static final int MAX_RENEWALS = 16;

    private final ServiceTracker<BackendRuntime, BackendRuntime> backends;
    private final ServiceTracker<ClientRuntime, ClientRuntime> clients;
    private final ThreadLocal<Boolean> undoing = new ThreadLocal<>();

    Services(BundleContext context) {
        backends = new ServiceTracker<>(context, BackendRuntime.class, null);
        clients = new ServiceTracker<>(context, ClientRuntime.class, null);
        backends.open();
        clients.open();
    }

    BackendRuntime backends() {
        return require(backends);
    }

    ClientRuntime clients() {
        return require(clients);
    }

    private static <S> S require(ServiceTracker<S, S> tracker) {
        return Optional.ofNullable(tracker.getService())
                .orElseThrow(() -> new BackendUnavailableException("Berth's runtime is not running"));
    }

    /** Returns a pin on the active content. A copy of one's own is made anew if another class loader has had the active one. */
    Pin pin(String backend, boolean ownCopy) throws InterruptedException {
        for (int i = 0; i < MAX_RENEWALS; i++) {
            Pin pin = clients().pin(backend);
            if (!ownCopy || pin.claim()) {
                return pin;
            }
            pin.close();
            backends().renew(backend);
        }
        throw new BackendException("other class loaders keep taking each new generation of " + backend);
    }

    /** Rolls back an upgrade that has failed in a client, and tells whether there was one. */
    boolean undoUpgrade(String backend) throws InterruptedException {
        undoing.set(true);
        try {
            backends().rollback(backend);
            return true;
        } catch (BackendException nothingEarlier) {
            return false;
        } finally {
            undoing.remove();
        }
    }

    /** Such a rollback is no operator's, and may come from inside a refresh, so it must refresh nothing. */
    boolean isUndoing() {
        return undoing.get() != null;
    }

    @Override
    public void close() {
        clients.close();
        backends.close();
    }
}
