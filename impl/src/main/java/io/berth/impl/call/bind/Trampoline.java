package io.berth.impl.call.bind;

import io.berth.impl.call.link.Linker;
import io.berth.impl.call.link.Signature;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** A C function pointer that stays callable after its Java target has gone, and then returns zero. */
final class Trampoline implements Linker.Target {
    private final AtomicReference<Linker.@Nullable Target> target;
    private final Linker.Upcall upcall;

    /** Starts out connected. */
    Trampoline(Signature signature, Linker linker, Linker.Target first) {
        target = new AtomicReference<>(first);
        upcall = linker.upcall(signature, this);
    }

    /** Points it at a target, unless it has one. */
    boolean tryConnect(Linker.Target to) {
        return target.compareAndSet(null, to);
    }

    void disconnect() {
        target.setRelease(null);
    }

    long address() {
        return upcall.address();
    }

    @Override
    public long run(long a, long b, long c, long d, long e, long f, long @Nullable [] more) {
        Linker.Target current = target.get();
        return current == null ? 0 : current.run(a, b, c, d, e, f, more);
    }
}
