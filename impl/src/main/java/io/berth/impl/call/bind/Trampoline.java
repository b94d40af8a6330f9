package io.berth.impl.call.bind;

import io.berth.impl.call.link.Linker;
import io.berth.impl.call.link.Signature;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/** A C function pointer that stays callable after its Java target has gone, and then returns zero. */
final class Trampoline implements Linker.Target {
    private static final AtomicReferenceFieldUpdater<Trampoline, Linker.Target> TARGET =
            AtomicReferenceFieldUpdater.newUpdater(Trampoline.class, Linker.Target.class, "target");

    private final Linker.Upcall upcall;
    private final long address;
    private volatile Linker.@Nullable Target target;

    /** Starts out connected. */
    Trampoline(Signature signature, Linker linker, Linker.Target first) {
        target = first;
        upcall = linker.upcall(signature, this);
        address = upcall.address();
    }

    /** Points it at a target, unless it has one. */
    boolean tryConnect(Linker.Target to) {
        return TARGET.compareAndSet(this, null, to);
    }

    void disconnect() {
        TARGET.lazySet(this, null);
    }

    /** Disconnects it for good. */
    void end() {
        disconnect();
        upcall.end();
    }

    long address() {
        return address;
    }

    @Override
    public long run(long a, long b, long c, long d, long e, long f, long @Nullable [] more) {
        Linker.Target current = target;
        return current == null ? 0 : current.run(a, b, c, d, e, f, more);
    }
}
