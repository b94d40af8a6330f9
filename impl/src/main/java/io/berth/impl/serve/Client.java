package io.berth.impl.serve;

import io.berth.api.BackendProvider;
import io.berth.api.Lease;
import io.berth.api.Registration;
import io.berth.api.op.Catalogue;
import io.berth.api.op.Device;
import io.berth.api.op.Op;
import io.berth.api.op.Tensor;
import io.berth.api.op.Tensors;
import io.berth.impl.call.bind.CallGuard;
import io.berth.impl.call.bind.CallStack;
import io.berth.impl.call.bind.Contract;
import io.berth.impl.call.bind.Contracts;
import io.berth.impl.call.bind.Holder;
import io.berth.impl.call.bind.Linkage;
import io.berth.impl.call.bind.Redelivery;
import io.berth.impl.support.Deadline;
import io.berth.impl.support.Log;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The provider as one bundle sees it. Everything that the bundle got through it ends with it. */
public final class Client implements BackendProvider, Holder {
    private final Backend backend;
    private final String holder;
    private final Contracts contracts = new Contracts();
    private final Map<Contract, Object> bindings = new ConcurrentHashMap<>();
    private final Set<ClientUse> uses = ConcurrentHashMap.newKeySet();
    private final Set<GenerationLease> leases = ConcurrentHashMap.newKeySet();
    private final ClientOps ops;
    private volatile boolean ended;

    Client(Backend backend, String holder) {
        this.backend = backend;
        this.holder = holder;
        ops = new ClientOps(backend, this);
    }

    @Override
    public String name() {
        return backend.name();
    }

    @Override
    public <T> T bind(Class<T> type) {
        Contract contract = contracts.ofLibrary(type);
        contract.requireStateless();
        Requirement requirement = new Requirement.Binds(this, contract);
        ClientUse use = backend.enter(this, requirement);
        try {
            Object binding = newBinding(contract, use);
            Object earlier = bindings.putIfAbsent(contract, binding);
            if (earlier != null) {
                backend.release(requirement);
            }
            return type.cast(earlier != null ? earlier : binding);
        } catch (RuntimeException | Error e) {
            backend.release(requirement);
            throw e;
        } finally {
            use.gate().exit();
        }
    }

    private Object newBinding(Contract contract, ClientUse first) {
        record Linked(ClientUse use, Linkage linkage) {}
        ActiveRoute<Linked> route = new ActiveRoute<>(
                backend,
                this,
                use -> new Linked(
                        use,
                        Redelivery.of(use.link(contract), use, (method, call) -> redeliver(contract, method, call))));
        route.moveTo(first);
        return contract.newBinding(first.context(), method -> {
            Linked latest = route.current();
            Linked open = latest.use().gate().isOpen() ? latest : route.next();
            return new CallGuard(open.use().gate(), open.use(), open.linkage(), method);
        });
    }

    private @Nullable Object redeliver(Contract contract, int method, Redelivery.Call call) throws Throwable {
        ClientUse use = backend.enter(this, null);
        try {
            return call.through(new CallGuard(use.gate(), use, use.link(contract), method));
        } finally {
            use.gate().exit();
        }
    }

    @Override
    public Lease acquire() {
        GenerationLease lease = open(backend.enter(this, null));
        if (ended) {
            // end() may have missed it.
            lease.close();
        }
        return lease;
    }

    @Override
    public boolean has(String symbol) {
        try (Lease lease = acquire()) {
            return lease.has(symbol);
        }
    }

    @Override
    public Registration prepare(Consumer<Lease> step) {
        Requirement requirement = new Requirement.Prepares(this, Objects.requireNonNull(step), new Object());
        ClientUse use = backend.enter(this, requirement);
        try {
            run(step, use);
        } catch (RuntimeException | Error e) {
            backend.release(requirement);
            throw e;
        }
        return () -> backend.release(requirement);
    }

    @Override
    public Catalogue catalogue() {
        return backend.catalogue(this);
    }

    @Override
    public Op op(String name) {
        return ops.op(name, null);
    }

    @Override
    public Op op(String name, String signature) {
        return ops.op(name, Objects.requireNonNull(signature));
    }

    @Override
    public Tensors tensors() {
        return backend.tensors();
    }

    @Override
    public Tensor toDevice(Tensor tensor, Device device) {
        return ops.toDevice(tensor, device);
    }

    /** Closes the leases and resident tensors, refuses further calls, and waits a limited time for those that run. */
    public void end() {
        end(Deadline.in(GenerationLease.CLOSE_LIMIT));
    }

    void end(Deadline deadline) {
        ended = true;
        backend.forget(this);
        List.copyOf(leases).forEach(lease -> lease.close(deadline));
        List<ClientUse> ending = List.copyOf(uses);
        ending.forEach(use -> use.gate().close());
        ending.forEach(use -> List.copyOf(use.residents()).forEach(Tensor::close));
        bindings.clear();
        if (!CallStack.isInCallback()
                && !ending.stream().allMatch(use -> use.gate().awaitDrained(deadline.remaining()))) {
            backend.log().warn(name() + ": " + holder + " has ended with calls still running; their code stays mapped");
        }
    }

    /** Runs a step on a lease that takes over the caller's entry into the client's use of the generation. */
    void run(Consumer<Lease> step, ClientUse entered) {
        try (Lease lease = open(entered)) {
            step.accept(lease);
        }
    }

    private GenerationLease open(ClientUse entered) {
        GenerationLease lease = new GenerationLease(backend, this, entered);
        leases.add(lease);
        entered.generation().leases().add(lease);
        return lease;
    }

    @Override
    public boolean hasEnded() {
        return ended;
    }

    Log log() {
        return backend.log();
    }

    @Override
    public String label() {
        return holder;
    }

    Contracts contracts() {
        return contracts;
    }

    Set<ClientUse> uses() {
        return uses;
    }

    Set<GenerationLease> leases() {
        return leases;
    }

    @Override
    public String toString() {
        return "backend " + name() + " for " + holder;
    }
}
