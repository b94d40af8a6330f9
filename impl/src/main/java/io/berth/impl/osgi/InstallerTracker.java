package io.berth.impl.osgi;

import io.berth.api.source.SourceInstaller;
import io.berth.impl.declare.Sources;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceReference;
import org.osgi.util.tracker.ServiceTracker;

/** Hands the runtime an installer for as long as there is one. The first stays in use while it lasts. */
final class InstallerTracker extends ServiceTracker<SourceInstaller, SourceInstaller> {
    private final Sources sources;
    private final List<SourceInstaller> installers = new CopyOnWriteArrayList<>();

    InstallerTracker(BundleContext context, Sources sources) {
        super(context, SourceInstaller.class, null);
        this.sources = sources;
    }

    @Override
    public @Nullable SourceInstaller addingService(ServiceReference<SourceInstaller> reference) {
        SourceInstaller installer = super.addingService(reference);
        if (installer != null) {
            installers.add(installer);
            handOver();
        }
        return installer;
    }

    @Override
    public void removedService(ServiceReference<SourceInstaller> reference, SourceInstaller installer) {
        installers.remove(installer);
        handOver();
        super.removedService(reference, installer);
    }

    private void handOver() {
        synchronized (installers) {
            sources.use(installers.stream().findFirst().orElse(null));
        }
    }
}
