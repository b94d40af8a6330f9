package io.berth.testkit;

import io.berth.api.BackendException;
import io.berth.api.BackendProvider;
import io.berth.api.bind.Pointer;
import io.berth.impl.call.bind.GenerationContext;
import io.berth.impl.call.op.CpuTensors;
import io.berth.impl.call.op.PlainHeap;
import io.berth.impl.serve.Backend;
import io.berth.impl.serve.Code;
import io.berth.impl.serve.Generation;
import io.berth.impl.serve.LossSignal;
import io.berth.impl.support.Background;
import io.berth.impl.support.Log;
import io.berth.impl.support.Refusal;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * A backend whose library is a Java object.
 *
 * <pre>{@code
 * try (FakeBackend blas = FakeBackend.of("blas", (Cblas) (n, x, incx, y, incy) -> 32)) {
 *     Solver solver = new Solver(blas.provider());
 *     blas.swap((Cblas) (n, x, incx, y, incy) -> 33);
 *     assertEquals(33, solver.dot(a, b));
 *     assertEquals(0, blas.openLeases());
 * }
 * }</pre>
 *
 * <p>The provider, its leases and its pointers are the runtime's own. An interface that would not bind on a real library
 * does not bind here, and an argument that C could not be given is refused before it reaches the fake.
 *
 * <p>The fake has a function if it has a method of the bound method's name and parameter types; it need not implement
 * the interface. It gets arguments as they were passed, callbacks included, and what it throws reaches the caller. Tables
 * of function pointers cannot be faked.
 */
public final class FakeBackend implements AutoCloseable {
    private final String name;
    private final Background background = new Background(Log.SYSTEM);
    private final List<Generation> generations = new CopyOnWriteArrayList<>();
    private final Backend backend;
    private final BackendProvider provider;

    private FakeBackend(String name, Object fake) {
        this.name = name;
        generations.add(nextGeneration(fake));
        backend = new Backend(
                name,
                generations.get(0),
                new CpuTensors(new PlainHeap(HeapLinker.INSTANCE.memory())),
                background,
                Log.SYSTEM);
        provider = backend.newClient("the test");
    }

    /** Starts a backend whose first generation is the fake. */
    public static FakeBackend of(String name, Object fake) {
        return new FakeBackend(name, fake);
    }

    /**
     * Returns an opaque pointer for a fake to hand out. As a result, or in a {@code Pointer[]} argument, it reaches the
     * caller as a pointer of the caller's lease, with the same address.
     *
     * @throws IllegalArgumentException if the address is zero; {@code NULL} is null
     */
    public static Pointer handle(long address) {
        if (address == 0) {
            throw new IllegalArgumentException("NULL is null");
        }
        return new Unowned().pointerAt(address);
    }

    /** Returns the provider to give to the consumer. */
    public BackendProvider provider() {
        return provider;
    }

    /**
     * Upgrades to another fake, by the steps that {@link BackendProvider} lists. One thread at a time may swap.
     *
     * @throws BackendException with the reason, if the fake lacks a bound function or a step refuses it; the old one then
     *     keeps serving
     */
    public void swap(Object fake) {
        // Fails if this is closed.
        provider.acquire().close();
        Generation next = nextGeneration(fake);
        try {
            backend.swapTo(next, () -> true);
            generations.add(next);
        } catch (Refusal refusal) {
            throw new BackendException("the new fake " + refusal.getMessage());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new BackendException("interrupted while swapping " + name, e);
        }
    }

    /** Returns how many leases are open, on all generations together. */
    public int openLeases() {
        return generations.stream()
                .flatMap(generation -> generation.leasesByBundle().values().stream())
                .mapToInt(Integer::intValue)
                .sum();
    }

    /** Withdraws the backend, as when its service goes: leases are closed, and later calls throw. */
    @Override
    public void close() {
        backend.withdraw("the test has closed it");
    }

    private Generation nextGeneration(Object fake) {
        Code code = new FakeCode(fake, new LossSignal());
        GenerationContext context = new GenerationContext(name, generations.size() + 1L, code.linker(), List.of());
        return new Generation(context, code, background, code::retire, retired -> {});
    }
}
