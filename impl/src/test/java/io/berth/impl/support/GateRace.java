package io.berth.impl.support;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** Callers and a closer on one gate, for a model checker to interleave. It throws if the gate breaks a promise. */
public final class GateRace implements Runnable {
    private final boolean[] callers;
    private final int calls;

    /** A refused call closes lanes too, so a second caller would make up for a step that a lone one depends on. */
    public GateRace(boolean lone, int calls) {
        this.calls = calls;
        // For each caller, whether its callback calls in again.
        callers = lone ? new boolean[] {false} : new boolean[] {true, false};
    }

    @Override
    public void run() {
        Gate gate = new Gate();
        AtomicInteger drained = new AtomicInteger();
        AtomicInteger broken = new AtomicInteger();
        gate.whenDrained(drained::incrementAndGet);
        List<Thread> threads = new ArrayList<>();
        for (boolean nested : callers) {
            Thread thread = new Thread(() -> {
                for (int i = 0; i < calls; i++) {
                    call(gate, nested, drained, broken);
                }
            });
            threads.add(thread);
            thread.start();
        }
        List<Runnable> lookouts = new ArrayList<>();
        gate.close(lookouts::add);
        require(gate.tryEnterLane() == null, "a gate that let a caller in after closing");
        try {
            for (Thread thread : threads) {
                thread.join();
            }
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
        require(broken.get() == 0, "a gate that drained with a caller inside");
        lookouts.forEach(Runnable::run);
        require(drained.get() == 1, "a gate that never drained");
    }

    private static void call(Gate gate, boolean nested, AtomicInteger drained, AtomicInteger broken) {
        Lane outer = gate.tryEnterLane();
        if (outer != null) {
            Lane inner = nested ? gate.tryEnterLane() : null;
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
