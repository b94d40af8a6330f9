package io.berth.clients.bundle;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleEvent;
import org.osgi.framework.Constants;
import org.osgi.framework.SynchronousBundleListener;
import org.osgi.framework.namespace.NativeNamespace;
import org.osgi.framework.wiring.BundleWiring;

/** The latest resolved release of each bundle that has been asked for as a client. */
public final class ClientBundles implements SynchronousBundleListener {
    private final BundleContext context;
    private final Workspace workspace;
    private final Runnable changed;
    private final Map<String, Object> machine;
    private final Set<String> names = ConcurrentHashMap.newKeySet();
    private final Map<Bundle, ClientBundle> releases = new ConcurrentHashMap<>();

    /** Any thread may be the first to see a new release, but only the framework's event tells of it. */
    private final Map<Bundle, ClientBundle> announced = new ConcurrentHashMap<>();

    /** Takes whom to tell when a client has come, gone or been updated. A refresh alone is no change. */
    public ClientBundles(BundleContext context, Workspace workspace, Runnable changed) {
        this.context = context;
        this.workspace = workspace;
        this.changed = changed;
        machine = context
                .getBundle(Constants.SYSTEM_BUNDLE_LOCATION)
                .adapt(BundleWiring.class)
                .getCapabilities(NativeNamespace.NATIVE_NAMESPACE)
                .stream()
                .findFirst()
                .map(capability -> capability.getAttributes())
                .orElse(Map.of());
    }

    public List<ClientBundle> named(String name) {
        names.add(name);
        return installed(name).flatMap(bundle -> of(bundle).stream()).toList();
    }

    public Stream<Bundle> installed(String name) {
        return Stream.of(context.getBundles()).filter(bundle -> name.equals(bundle.getSymbolicName()));
    }

    /** Returns nothing for a bundle that has never been seen resolved. */
    public Optional<ClientBundle> of(Bundle bundle) {
        BundleWiring wiring = bundle.adapt(BundleWiring.class);
        ClientBundle known = releases.get(bundle);
        if (wiring == null || (known != null && known.stamp().equals(ClientBundle.stampOf(wiring)))) {
            return Optional.ofNullable(known);
        }
        ClientBundle next = new ClientBundle(wiring, workspace, machine);
        if (known == null) {
            releases.putIfAbsent(bundle, next);
        } else if (releases.replace(bundle, known, next)) {
            known.discard();
        }
        return Optional.ofNullable(releases.get(bundle));
    }

    @Override
    public void bundleChanged(BundleEvent event) {
        Bundle bundle = event.getBundle();
        String name = bundle.getSymbolicName();
        if (event.getType() == BundleEvent.RESOLVED && name != null && names.contains(name)) {
            of(bundle).filter(now -> !now.equals(announced.put(bundle, now))).ifPresent(now -> changed.run());
        } else if (event.getType() == BundleEvent.UNINSTALLED) {
            announced.remove(bundle);
            Optional.ofNullable(releases.remove(bundle)).ifPresent(gone -> {
                gone.discard();
                changed.run();
            });
        }
    }
}
