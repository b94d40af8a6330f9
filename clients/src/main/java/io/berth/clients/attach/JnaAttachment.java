package io.berth.clients.attach;

import io.berth.api.client.Pin;
import io.berth.clients.jni.Thunks;
import io.berth.jna.Jna;
import java.lang.ref.Reference;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Gives a client's JNA the addresses of a generation. Clients share a generation, as they would share the library. */
public final class JnaAttachment extends Attachment {
    private final String key = "Berth " + UUID.randomUUID();
    private final Set<String> used;

    /** Null if JNA gets the library's own addresses. Guarded by this. */
    private final @Nullable Thunks<String> thunks;

    /** The address of a variable cannot follow a swap. */
    private volatile boolean gaveVariable;

    /** Takes over the pin, and adds each of the library's own functions that the client looks up to a set. */
    public JnaAttachment(String backend, ClassLoader loader, Pin pin, Set<String> used, boolean stateless) {
        super(backend, loader, pin);
        this.used = used;
        thunks = stateless ? new Thunks<>() : null;
        releaseAfter(loader);
    }

    /** What JNA makes of this may be handed to other bundles, so it holds the class loader, and with that the generation. */
    public Jna.Target target(ClassLoader owner) {
        return new Jna.Target(key, pin().copy().path(), symbol -> {
            try {
                return addressOf(symbol);
            } finally {
                Reference.reachabilityFence(owner);
            }
        });
    }

    private synchronized long addressOf(String symbol) {
        boolean isOwn = pin().copy().file().exports(symbol);
        long function = pin().function(symbol);
        if (function == 0) {
            gaveVariable |= isOwn;
            return pin().symbol(symbol);
        }
        if (isOwn) {
            used.add(symbol);
        }
        return thunks == null ? function : thunks.to(symbol, function);
    }

    @Override
    public boolean follows() {
        return thunks != null && !gaveVariable;
    }

    @Override
    public boolean needsOwnCopy() {
        return false;
    }

    @Override
    synchronized BooleanSupplier retarget(ClassLoader owner, Pin next) {
        Thunks<String> routes = Objects.requireNonNull(thunks);
        Map<String, Long> functions = new HashMap<>();
        for (String symbol : routes.keys()) {
            long function = next.function(symbol);
            if (function == 0) {
                next.close();
                throw new UnsatisfiedLinkError(next.copy().file().path() + " lacks " + symbol + ", which is in use");
            }
            functions.put(symbol, function);
        }
        return routes.retarget(functions);
    }

    @Override
    void leave(Pin earlier) {
        earlier.close();
    }

    @Override
    synchronized void release() {
        if (thunks != null) {
            thunks.close();
        }
        pin().close();
    }
}
