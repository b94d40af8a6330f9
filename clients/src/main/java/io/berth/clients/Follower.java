package io.berth.clients;

import io.berth.api.BackendException;
import io.berth.api.BackendProvider;
import io.berth.api.client.Pin;
import io.berth.clients.attach.Attachment;
import io.berth.clients.attach.ClientLoader;
import io.berth.clients.attach.ClientLoaders;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import org.osgi.framework.ServiceEvent;
import org.osgi.framework.ServiceListener;

/** Acts on each swap: takes the clients of a stateless backend along, and says which others stay behind. */
final class Follower implements ServiceListener {
    private final Services services;
    private final ClientLoaders loaders;

    /** The content that each has last been left behind by, so that the log tells of it once. */
    private final Map<Attachment, String> leftBehind = Collections.synchronizedMap(new WeakHashMap<>());

    Follower(Services services, ClientLoaders loaders) {
        this.services = services;
        this.loaders = loaders;
    }

    @Override
    public void serviceChanged(ServiceEvent event) {
        if (event.getType() != ServiceEvent.UNREGISTERING
                && event.getServiceReference().getProperty(BackendProvider.NAME) instanceof String backend) {
            try {
                catchUp(backend);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
    }

    void catchUp(String backend) throws InterruptedException {
        for (ClientLoader client : loaders.all()) {
            for (Attachment attachment : client.attachmentsTo(backend)) {
                catchUp(client, attachment);
            }
        }
    }

    /** A generation that was only renewed has the same content, and is no reason to move. */
    void catchUp(ClientLoader client, Attachment attachment) throws InterruptedException {
        String backend = attachment.backend();
        try (Pin active = services.clients().pin(backend)) {
            String content = active.copy().content();
            if (content.equals(attachment.pin().copy().content())) {
                leftBehind.remove(attachment);
            } else if (attachment.follows() && services.backends().status(backend).stateless) {
                follow(client, attachment);
            } else if (!content.equals(leftBehind.put(attachment, content))) {
                Log.info(backend, client.name(), ClientStatus.outdated(backend, attachment));
            }
        } catch (BackendException withdrawn) {
            // The client keeps what it has, and the backend's next event tells of its return.
        }
    }

    private void follow(ClientLoader client, Attachment attachment) throws InterruptedException {
        String backend = attachment.backend();
        try {
            // Two threads must not each take a pin, and follow in the other order.
            synchronized (attachment) {
                Pin next = services.pin(backend, attachment.needsOwnCopy());
                if (next.copy().content().equals(attachment.pin().copy().content())) {
                    next.close();
                } else {
                    attachment.follow(next);
                }
            }
        } catch (InterruptedException e) {
            throw e;
        } catch (Exception | LinkageError e) {
            String outcome = !services.isUndoing() && services.undoUpgrade(backend)
                    ? "so that was rolled back"
                    : "and stays on generation " + attachment.pin().generation();
            Log.warn(backend, client.name(), "could not follow the swap, " + outcome + ": " + e);
        }
    }
}
