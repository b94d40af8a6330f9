package io.berth.impl.serve;

import io.berth.api.BackendUnavailableException;
import io.berth.impl.call.bind.GenerationContext;
import io.berth.impl.support.Background;
import io.berth.impl.support.Gate;
import io.berth.impl.support.Refusal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One copy of a library.
 *
 * <p>Until it is superseded it takes tenants. Draining, it takes none and waits for those that it has. Retired, its code
 * has been ended. Only its {@link Backend} moves it forward. No call is inside its code once it is retired.
 */
public final class Generation {
    private final Code code;
    private final GenerationContext realm;
    private final Background background;

    /** Entered once by each tenancy, alias and plug-in. */
    private final Gate tenants = new Gate();

    private final Set<GenerationLease> leases = ConcurrentHashMap.newKeySet();

    /** Changed under the backend's lock. */
    private final Map<Client, ClientUse> tenancies = new ConcurrentHashMap<>();

    private volatile boolean retired;

    /** Makes one that will retire, and then say so, on a background thread. */
    public Generation(String backend, long number, Code code, Background background, Runnable whenRetired) {
        this.code = code;
        this.background = background;
        realm = new GenerationContext(backend, number, code.linker());
        tenants.whenDrained(() -> background.paced().execute(() -> {
            try {
                realm.close(code.retire());
            } finally {
                retired = true;
                whenRetired.run();
            }
        }));
    }

    public long number() {
        return realm.generation();
    }

    public boolean isSuperseded() {
        return !tenants.isOpen();
    }

    public boolean isRetired() {
        return retired;
    }

    /** A resident tensor counts as a lease. */
    public Map<String, Integer> leasesByBundle() {
        Map<String, Integer> counts = new TreeMap<>();
        leases.forEach(lease -> counts.merge(lease.holder(), 1, Integer::sum));
        tenancies.forEach((client, tenancy) ->
                tenancy.residents().forEach(tensor -> counts.merge(client.holder(), 1, Integer::sum)));
        return counts;
    }

    /** Keeps it from retiring until the result is run. Returns nothing if it has been superseded. */
    public Optional<Runnable> hold() {
        return tenants.tryEnter() ? Optional.of(tenants::exit) : Optional.empty();
    }

    /** Tells of its code's loss, until it has drained. */
    void whenLost(Consumer<Loss> watcher) {
        tenants.whenDrained(code.lossSignal().watch(watcher));
    }

    Code code() {
        return code;
    }

    GenerationContext realm() {
        return realm;
    }

    Set<GenerationLease> leases() {
        return leases;
    }

    void requireLoaded() {
        try {
            code.load();
        } catch (Refusal refusal) {
            throw new BackendUnavailableException(realm + " " + refusal.getMessage() + ": "
                    + refusal.failure().advice());
        }
    }

    /** Returns a client's tenancy, entered. The caller holds the backend's lock, and this is not superseded. */
    ClientUse enter(Client client) {
        ClientUse tenancy = tenancies.computeIfAbsent(client, this::newTenancy);
        if (!tenancy.gate().tryEnter()) {
            throw new IllegalStateException(realm + " is draining");
        }
        return tenancy;
    }

    /** Returns the tenancy that a client has already, entered, if it is still open. This needs no lock. */
    @Nullable
    ClientUse tryEnterAgain(Client client) {
        ClientUse tenancy = tenancies.get(client);
        return tenancy != null
                        && !client.hasEnded()
                        && !isSuperseded()
                        && tenancy.gate().tryEnter()
                ? tenancy
                : null;
    }

    private ClientUse newTenancy(Client client) {
        if (!tenants.tryEnter()) {
            throw new IllegalStateException(realm + " is draining");
        }
        ClientUse tenancy = new ClientUse(this, client);
        client.tenancies().add(tenancy);
        tenancy.gate()
                .whenDrained(() -> background.execute(() -> {
                    tenancies.remove(client);
                    client.tenancies().remove(tenancy);
                    try {
                        tenancy.unlink();
                    } finally {
                        tenants.exit();
                    }
                }));
        return tenancy;
    }

    /** Starts draining. The caller holds the backend's lock, so this runs no foreign code. */
    void supersede() {
        tenants.close();
        List.copyOf(tenancies.values()).forEach(tenancy -> tenancy.gate().close());
        leases.forEach(GenerationLease::announceIfSuperseded);
    }
}
