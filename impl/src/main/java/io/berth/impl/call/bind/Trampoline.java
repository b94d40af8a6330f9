package io.berth.impl.call.bind;

import io.berth.impl.call.link.Linker;
import io.berth.impl.call.link.Scalar;
import io.berth.impl.call.link.Signature;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A C function pointer that stays callable after its Java target has gone, and then returns zero. */
final class Trampoline {
    private final @Nullable Object zero;
    private final Linker.Upcall upcall;
    private volatile @Nullable Function<Object[], @Nullable Object> target;

    Trampoline(Signature signature, Linker linker) {
        zero = signature.result() instanceof Scalar scalar ? scalar.zero() : null;
        upcall = linker.upcall(signature, this::run);
    }

    /** Points it at a target that never throws, and returns null for zero. Returns the function pointer. */
    long connect(Function<Object[], @Nullable Object> to) {
        target = to;
        return address();
    }

    void disconnect() {
        target = null;
    }

    long address() {
        return upcall.address();
    }

    private @Nullable Object run(Object[] arguments) {
        Function<Object[], @Nullable Object> current = target;
        Object result = current == null ? null : current.apply(arguments);
        return result == null ? zero : result;
    }
}
