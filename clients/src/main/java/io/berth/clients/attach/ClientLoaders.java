package io.berth.clients.attach;

import io.berth.jna.JnaCaches;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.wiring.BundleWiring;

/** The class loaders of clients that are in use, and the attachments of earlier ones that have not been collected. */
public final class ClientLoaders {
    private final Map<ClassLoader, ClientLoader> inUse = new ConcurrentHashMap<>();

    /** Each with the name of its client. */
    private final Map<Attachment, String> stale = new ConcurrentHashMap<>();

    public ClientLoader add(BundleWiring wiring) {
        return inUse.computeIfAbsent(wiring.getClassLoader(), loader -> new ClientLoader(wiring, loader));
    }

    public Optional<ClientLoader> of(@Nullable ClassLoader loader) {
        return Optional.ofNullable(loader).map(inUse::get);
    }

    /** A bundle has several after an update, until it is refreshed. */
    public List<ClientLoader> of(Bundle bundle) {
        return inUse.values().stream()
                .filter(each -> bundle.equals(each.wiring().getBundle()))
                .toList();
    }

    public List<ClientLoader> all() {
        return List.copyOf(inUse.values());
    }

    public int countStale(String backend, String client) {
        return (int) stale.entrySet().stream()
                .filter(each -> !each.getKey().isReleased()
                        && each.getKey().backend().equals(backend)
                        && each.getValue().equals(client))
                .count();
    }

    /** Lets go of those that the framework has discarded. */
    public void sweep() {
        stale.keySet().removeIf(Attachment::isReleased);
        for (ClientLoader each : all()) {
            if (!each.wiring().isInUse() && inUse.remove(each.loader(), each)) {
                each.attachments().forEach(attachment -> stale.put(attachment, each.name()));
                each.jnas().forEach(jna -> JnaCaches.forget(jna, each.loader()));
            }
        }
    }
}
