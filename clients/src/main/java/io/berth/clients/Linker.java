package io.berth.clients;

import io.berth.api.BackendException;
import io.berth.api.BackendUnavailableException;
import io.berth.api.client.ClientLinker;
import io.berth.api.client.ClientRuntime;
import io.berth.api.client.Pin;
import io.berth.api.client.PrivateCopy;
import io.berth.api.dto.BackendDTO;
import io.berth.api.dto.ClientDTO;
import io.berth.clients.attach.ClientLoaders;
import io.berth.clients.bundle.ClientBundle;
import io.berth.clients.bundle.ClientBundles;
import io.berth.clients.bundle.Vetting;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.osgi.framework.Bundle;
import org.osgi.framework.FrameworkEvent;
import org.osgi.framework.wiring.FrameworkWiring;

/** What the runtime asks of this bundle. */
record Linker(
        Services services,
        FrameworkWiring framework,
        ClientBundles bundles,
        ClientLoaders loaders,
        Vetting vetting,
        Follower follower)
        implements ClientLinker {
    private static final long REFRESH_LIMIT_MINUTES = 5;

    @Override
    public List<Path> carriedBy(String client) {
        return bundles.named(client).stream()
                .flatMap(bundle -> bundle.carried().stream())
                .toList();
    }

    @Override
    public void vet(String backend, String client, PrivateCopy candidate, Optional<PrivateCopy> active)
            throws InterruptedException {
        ClientRuntime runtime;
        try {
            runtime = services.clients();
        } catch (BackendUnavailableException stopping) {
            return;
        }
        for (ClientBundle bundle : bundles.named(client)) {
            vetting.require(bundle, backend, candidate, active, runtime);
        }
    }

    @Override
    public List<ClientDTO> status(String backend, String client, Optional<PrivateCopy> active) {
        return new ClientStatus(bundles, loaders).of(backend, client, active);
    }

    @Override
    public void move(String backend) throws InterruptedException {
        BackendDTO status = services.backends().status(backend);
        if (services.isUndoing() || status.state != BackendDTO.State.ACTIVE) {
            return;
        }
        follower.catchUp(backend);
        List<Bundle> behind;
        try (Pin active = services.clients().pin(backend)) {
            ClientStatus clients = new ClientStatus(bundles, loaders);
            behind = status.clients.stream()
                    .flatMap(client -> bundles.installed(client.name))
                    .distinct()
                    .filter(bundle -> isBehind(clients.of(backend, bundle, Optional.of(active.copy()))))
                    .toList();
        }
        if (!behind.isEmpty()) {
            refresh(backend, behind);
        }
    }

    private static boolean isBehind(ClientDTO client) {
        return client.state == ClientDTO.State.OUTDATED || client.state == ClientDTO.State.UNMANAGED;
    }

    /** In one refresh, the framework stops all of them and their dependents before it starts any, so no two copies overlap. */
    private void refresh(String backend, List<Bundle> clients) throws InterruptedException {
        clients.forEach(client -> Log.info(backend, client.getSymbolicName(), "is being refreshed"));
        CountDownLatch done = new CountDownLatch(1);
        framework.refreshBundles(clients, event -> {
            if (event.getType() == FrameworkEvent.PACKAGES_REFRESHED) {
                done.countDown();
            }
        });
        if (!done.await(REFRESH_LIMIT_MINUTES, TimeUnit.MINUTES)) {
            throw new BackendException("the clients of " + backend + " have not been refreshed after "
                    + REFRESH_LIMIT_MINUTES + " minutes; a thread dump shows which bundle is slow to stop or start");
        }
        loaders.sweep();
        // Only a collection shows that the old class loaders have gone, and a quiet JVM may not make one for days.
        System.gc();
    }
}
