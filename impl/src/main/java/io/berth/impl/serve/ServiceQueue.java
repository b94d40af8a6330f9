package io.berth.impl.serve;

import io.berth.impl.support.Background;
import io.berth.impl.support.Deadline;
import io.berth.impl.support.Log;
import io.berth.impl.support.Retry;
import java.util.Deque;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Brings one backend's service in line with what serves, on a thread of its own.
 *
 * <p>Service events run consumers' code, and so does the end of a backend's leases. Only this queue waits for that code,
 * so it may take any time and may ask the runtime for anything. Events keep their order. Properties that are replaced
 * before their turn are never published.
 */
public final class ServiceQueue {
    private static final ThreadLocal<Boolean> DELIVERING = new ThreadLocal<>();

    /** One backend from its first generation until it has been withdrawn. */
    private static final class Service {
        final Backend backend;

        // Guarded by the queue.
        @Nullable
        Map<String, Object> unpublished;

        @Nullable
        String withdrawnBecause;

        /** Only the queue's thread changes this. */
        volatile Publisher.@Nullable Publication publication;

        Service(Backend backend) {
            this.backend = backend;
        }
    }

    private final Publisher publisher;
    private final Background background;
    private final Log log;
    private final Runnable deliverAll = this::deliverAll;
    private final Runnable deliverNext = this::deliverNext;

    /** Guarded by this. Oldest first; all but the last have been withdrawn. */
    private final Deque<Service> services = new ConcurrentLinkedDeque<>();

    /** Guarded by this. */
    private boolean busy;

    public ServiceQueue(Publisher publisher, Background background, Log log) {
        this.publisher = publisher;
        this.background = background;
        this.log = log;
    }

    /** Registers a backend, or changes its properties if it is registered already. */
    public synchronized void publish(Backend backend, Map<String, Object> properties) {
        if (services.isEmpty() || !services.getLast().backend.equals(backend)) {
            services.addLast(new Service(backend));
        }
        services.getLast().unpublished = properties;
        start();
    }

    /** Unregisters the latest backend, and then withdraws it. Its consumers' calls work until they have been told. */
    public synchronized void withdraw(String why) {
        services.getLast().withdrawnBecause = why;
        start();
    }

    private void start() {
        if (!busy) {
            busy = true;
            background.execute(deliverAll);
        }
    }

    private void deliverAll() {
        while (hasWork()) {
            try {
                Retry.untilDone(deliverNext);
            } catch (RuntimeException | Error e) {
                log.failed("telling consumers of a backend", e);
            }
        }
    }

    private synchronized boolean hasWork() {
        Service first = services.peekFirst();
        busy = first != null && (first.unpublished != null || first.withdrawnBecause != null);
        notifyAll();
        return busy;
    }

    private void deliverNext() {
        Service service;
        Map<String, Object> properties;
        String withdrawnBecause;
        synchronized (this) {
            service = services.getFirst();
            properties = service.unpublished;
            withdrawnBecause = service.withdrawnBecause;
        }
        boolean again = false;
        try {
            DELIVERING.set(true);
            if (withdrawnBecause != null) {
                retract(service, withdrawnBecause);
            } else if (service.publication == null) {
                service.publication = publisher.publish(service.backend, Objects.requireNonNull(properties));
            } else {
                service.publication.update(Objects.requireNonNull(properties));
            }
        } catch (Error e) {
            again = Retry.isShortage(e);
            throw e;
        } finally {
            if (!again) {
                noteDelivered(service, properties, withdrawnBecause != null);
            }
            DELIVERING.remove();
        }
    }

    @SuppressWarnings("ReferenceEquality") // Another map is a later change, even if it is equal.
    private synchronized void noteDelivered(
            Service service, @Nullable Map<String, Object> properties, boolean withdrawn) {
        if (withdrawn) {
            services.removeFirst();
        } else if (service.unpublished == properties) {
            service.unpublished = null;
        }
    }

    private static void retract(Service service, String why) {
        service.backend.expectWithdrawal();
        try {
            if (service.publication != null) {
                service.publication.retract();
                service.publication = null;
            }
        } finally {
            service.backend.withdraw(why);
        }
    }

    /** Tells whether consumers have been told of everything so far. */
    public synchronized boolean isIdle() {
        return !busy;
    }

    /** Tells whether the caller runs inside a service event, and so must not wait for one. */
    public static boolean isInEvent() {
        return DELIVERING.get() != null;
    }

    /** Waits until the latest backend has been registered, unless the caller is being told of one. Tells whether it has been. */
    public synchronized boolean awaitRegistration(Deadline limit) throws InterruptedException {
        while (!isRegistered() && busy && !isInEvent() && !limit.hasPassed()) {
            TimeUnit.NANOSECONDS.timedWait(this, limit.remaining().toNanos());
        }
        return isRegistered();
    }

    private synchronized boolean isRegistered() {
        return !services.isEmpty() && services.getLast().publication != null;
    }

    /** Waits until it is idle, or for the limit. */
    public synchronized void awaitIdle(Deadline limit) throws InterruptedException {
        while (busy && !limit.hasPassed()) {
            TimeUnit.NANOSECONDS.timedWait(this, limit.remaining().toNanos());
        }
    }
}
