package io.berth.impl.marshal;

import io.berth.impl.support.Gate;
import java.lang.invoke.MethodHandle;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * All that a call needs once it is through its gate. It is made once and used by many calls.
 *
 * <p>A {@link BindingClass} cannot see this class, so it speaks to it through interfaces of the JDK.
 */
public record Pass(Gate gate, Owner owner, Linkage linkage)
        implements IntFunction<MethodHandle>, Consumer<@Nullable Throwable> {

    /** Returns the handle of a method. */
    @Override
    public MethodHandle apply(int method) {
        return linkage.handle(method);
    }

    /** Ends the call, given what it has thrown, and throws what a retained callback threw during it. */
    @Override
    public void accept(@Nullable Throwable thrown) {
        Throwable fromCallback = owner.realm().failures().take(owner);
        gate.exit();
        if (fromCallback == null || fromCallback.equals(thrown)) {
            return;
        }
        if (thrown == null) {
            throw CallbackFailures.unchecked(fromCallback);
        }
        thrown.addSuppressed(fromCallback);
    }
}
