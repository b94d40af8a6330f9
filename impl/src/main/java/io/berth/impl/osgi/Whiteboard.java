package io.berth.impl.osgi;

import io.berth.impl.support.Log;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.ServiceReference;
import org.osgi.util.tracker.ServiceTracker;

/** Hands the runtime the services of one type as they come, change and go. */
final class Whiteboard<S> extends ServiceTracker<S, S> {
    private final BiConsumer<ServiceReference<S>, S> put;
    private final BiConsumer<ServiceReference<S>, S> remove;
    private final Log log;

    Whiteboard(
            BundleContext context,
            Class<S> type,
            BiConsumer<ServiceReference<S>, S> put,
            BiConsumer<ServiceReference<S>, S> remove,
            Log log) {
        super(context, type, null);
        this.put = put;
        this.remove = remove;
        this.log = log;
    }

    static int rankingOf(ServiceReference<?> reference) {
        return reference.getProperty(Constants.SERVICE_RANKING) instanceof Integer ranking ? ranking : 0;
    }

    @Override
    public @Nullable S addingService(ServiceReference<S> reference) {
        S service = super.addingService(reference);
        if (service != null) {
            modifiedService(reference, service);
        }
        return service;
    }

    @Override
    public void modifiedService(ServiceReference<S> reference, S service) {
        try {
            put.accept(reference, service);
        } catch (RuntimeException e) {
            log.warn("the service " + service.getClass().getName() + " cannot be used: " + e, e);
        }
    }

    @Override
    public void removedService(ServiceReference<S> reference, S service) {
        remove.accept(reference, service);
        super.removedService(reference, service);
    }
}
