package io.berth.impl.support;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** Two callers and a closer on one gate, for a model checker to interleave. It throws if the gate breaks a promise. */
public final class GateRace implements Runnable {
    @Override
    public void run() {
        Gate gate = new Gate();
        AtomicInteger drained = new AtomicInteger();
        AtomicInteger broken = new AtomicInteger();
        gate.whenDrained(drained::incrementAndGet);
        // A real collision takes two switches of threads. Starting from one leaves the checker more for what follows.
        Supplier<Gate> colliding = () -> gate.tryEnterAfterCollision(false);
        Thread first = new Thread(() -> nest(colliding, gate::tryEnterLane, drained, broken));
        Thread second = new Thread(() -> nest(gate::tryEnterLane, colliding, drained, broken));
        first.start();
        second.start();
        gate.close();
        require(gate.tryEnterLane() == null, "a gate that let a caller in after closing");
        try {
            first.join();
            second.join();
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
        require(broken.get() == 0, "a gate that drained with a caller inside");
        require(drained.get() == 1, "a gate that never drained");
    }

    /** As a call whose callback calls in again. */
    private static void nest(
            Supplier<Gate> call, Supplier<Gate> callback, AtomicInteger drained, AtomicInteger broken) {
        Gate outer = call.get();
        if (outer != null) {
            Gate inner = callback.get();
            broken.addAndGet(drained.get());
            outer.exit();
            if (inner != null) {
                broken.addAndGet(drained.get());
                inner.exit();
            }
        }
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new IllegalStateException(otherwise);
        }
    }
}
