package io.berth.impl.osgi;

import io.berth.api.BackendProvider;
import io.berth.impl.declare.BackendKey;
import io.berth.impl.declare.Range;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceEvent;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.hooks.service.EventListenerHook;
import org.osgi.framework.hooks.service.FindHook;
import org.osgi.framework.hooks.service.ListenerHook;

/** Shows each bundle one service of a name: that of its range, or else that of the name alone. */
record RangeHooks(Bundle runtime, BundleNeeds needs) implements FindHook, EventListenerHook {
    @Override
    public void find(
            BundleContext context,
            @Nullable String type,
            @Nullable String filter,
            boolean allServices,
            Collection<ServiceReference<?>> references) {
        references.removeIf(reference -> isProvider(reference) && !sees(context, reference));
    }

    @Override
    public void event(ServiceEvent event, Map<BundleContext, Collection<ListenerHook.ListenerInfo>> listeners) {
        if (isProvider(event.getServiceReference())) {
            listeners.keySet().removeIf(context -> !sees(context, event.getServiceReference()));
        }
    }

    private boolean isProvider(ServiceReference<?> reference) {
        return runtime.equals(reference.getBundle()) && reference.getProperty(BackendProvider.GENERATION) != null;
    }

    private boolean sees(BundleContext context, ServiceReference<?> provider) {
        try {
            Bundle bundle = context.getBundle();
            BackendKey key = needs.keyFor(bundle, String.valueOf(provider.getProperty(BackendProvider.NAME)));
            return bundle.equals(runtime)
                    || key.range()
                            .map(Range::text)
                            .equals(Optional.ofNullable(provider.getProperty(BackendProvider.RANGE)));
        } catch (IllegalStateException stopped) {
            return false;
        }
    }
}
