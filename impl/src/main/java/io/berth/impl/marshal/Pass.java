package io.berth.impl.marshal;

import io.berth.impl.support.Gate;
import java.lang.invoke.MethodHandle;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A way into one generation, and all that a call needs there. It is made once and used by many calls.
 *
 * <p>A {@link BindingClass} cannot see this class, so it speaks to it through interfaces of the JDK.
 */
public final class Pass
        implements Supplier<@Nullable Gate>, IntFunction<MethodHandle>, BiConsumer<@Nullable Throwable, Gate> {
    private final Gate gate;
    private final Owner owner;
    private final MethodHandle[] handles;
    private final long[] addresses;
    private final CallbackFailures failures;

    public Pass(Gate gate, Owner owner, Linkage linkage) {
        this.gate = gate;
        this.owner = owner;
        handles = linkage.handles();
        addresses = linkage.addresses();
        failures = owner.realm().failures();
    }

    Owner owner() {
        return owner;
    }

    long address(int method) {
        return addresses[method];
    }

    /** Starts a call. Returns the gate to leave by, or null if this way has closed. */
    @Override
    public @Nullable Gate get() {
        return gate.tryEnterLane();
    }

    /** Returns the handle of a method. */
    @Override
    public MethodHandle apply(int method) {
        return handles[method];
    }

    /** Ends the call, given what it has thrown, and throws what a retained callback threw during it. */
    @Override
    public void accept(@Nullable Throwable thrown, Gate entered) {
        Throwable fromCallback = failures.take(owner);
        entered.exit();
        if (fromCallback == null || fromCallback.equals(thrown)) {
            return;
        }
        if (thrown == null) {
            throw CallbackFailures.unchecked(fromCallback);
        }
        thrown.addSuppressed(fromCallback);
    }
}
