package io.berth.impl.osgi;

import io.berth.api.adapter.Adapter;
import io.berth.impl.load.Adapters;
import io.berth.impl.support.Log;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.ServiceReference;
import org.osgi.util.tracker.ServiceTracker;

/** The whiteboard of {@link Adapter} services. */
final class AdapterServices extends ServiceTracker<Adapter, Adapter> {
    private final Adapters adapters;
    private final Log log;

    AdapterServices(BundleContext context, Adapters adapters, Log log) {
        super(context, Adapter.class, null);
        this.adapters = adapters;
        this.log = log;
    }

    @Override
    public @Nullable Adapter addingService(ServiceReference<Adapter> reference) {
        Adapter adapter = super.addingService(reference);
        if (adapter != null) {
            modifiedService(reference, adapter);
        }
        return adapter;
    }

    @Override
    public void modifiedService(ServiceReference<Adapter> reference, Adapter adapter) {
        try {
            adapters.put(
                    adapter, reference.getProperty(Constants.SERVICE_RANKING) instanceof Integer ranking ? ranking : 0);
        } catch (RuntimeException e) {
            log.warn("the adapter " + adapter.getClass().getName() + " cannot be used: " + e, e);
        }
    }

    @Override
    public void removedService(ServiceReference<Adapter> reference, Adapter adapter) {
        adapters.remove(adapter);
        super.removedService(reference, adapter);
    }
}
