package io.berth.impl.serve;

import io.berth.api.BackendUnavailableException;
import io.berth.impl.support.Deadline;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Takes a client on to the next backend of its name, when the one that it had was withdrawn under it.
 *
 * <p>A client is dormant from such an end until a call finds that next backend. Its steps then run there before any call
 * does. The framework knows only the newer client of the same bundle, so the resumed one ends with that.
 */
final class Resumption {
    private static final Duration STEPS_LIMIT = Duration.ofMinutes(1);

    private final Client client;
    private final Outlook outlook;

    /** Held while the steps run, so that other threads' calls wait for them. */
    private final ReentrantLock resuming = new ReentrantLock();

    private volatile boolean dormant;

    Resumption(Client client, Outlook outlook) {
        this.client = client;
        this.outlook = outlook;
    }

    void noteEnd(boolean mayResume) {
        dormant = mayResume;
    }

    /** Does nothing unless the client is dormant and its backend has come back. */
    void attempt() {
        Client successor = dormant && !resuming.isHeldByCurrentThread()
                ? outlook.successor().orElse(null)
                : null;
        if (successor == null || successor.hasEnded() || successor.backend().isLeaving()) {
            return;
        }
        lock();
        try {
            if (dormant) {
                resumeBeside(successor);
            }
        } finally {
            resuming.unlock();
        }
    }

    private void resumeBeside(Client successor) {
        try {
            client.join(successor);
        } catch (RuntimeException | Error e) {
            client.end(Deadline.in(GenerationLease.CLOSE_LIMIT), true);
            throw e;
        }
        dormant = false;
        if (client.hasEnded() || successor.hasEnded()) {
            // The end of the successor may have missed it.
            client.end();
        }
    }

    private void lock() {
        try {
            if (!resuming.tryLock(STEPS_LIMIT.toNanos(), TimeUnit.NANOSECONDS)) {
                throw new BackendUnavailableException(
                        client + " is back, but one of its steps has not returned within a minute");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new BackendUnavailableException("interrupted while waiting for " + client + " to come back", e);
        }
    }
}
