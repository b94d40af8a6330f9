package io.berth.bench.soak;

import io.berth.api.BackendProvider;
import io.berth.api.Lease;
import io.berth.api.bind.MemoryScope;
import io.berth.api.bind.Pointer;
import io.berth.api.op.Op;
import io.berth.api.op.Tensor;
import io.berth.bench.rig.Sample;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import java.util.stream.Stream;

/** A component in a bundle of its own that calls from three threads for as long as it is active. */
public final class Load {
    /** Leaves a small machine some processor time for the changes. */
    private static final long PACE_NANOS = 200_000;

    private final Consumer<Object> report;
    private final List<Thread> threads;
    private volatile boolean stopped;

    /** Reports each round of calls: the version that it saw, or what it threw. */
    public Load(BackendProvider provider, BackendProvider cpu, Consumer<Object> report) {
        this.report = report;
        Sample sample = provider.bind(Sample.class);
        Op add = cpu.op("add");
        threads = Stream.<IntSupplier>of(() -> bound(sample), () -> leased(provider), () -> added(cpu, add, sample))
                .map(round -> new Thread(() -> repeat(round), "load"))
                .toList();
        threads.forEach(Thread::start);
    }

    public void stop() throws InterruptedException {
        stopped = true;
        for (Thread thread : threads) {
            thread.join();
        }
    }

    private void repeat(IntSupplier round) {
        while (!stopped) {
            try {
                report.accept(round.getAsInt());
            } catch (RuntimeException | Error e) {
                report.accept(e);
            }
            LockSupport.parkNanos(PACE_NANOS);
        }
    }

    private static int bound(Sample sample) {
        for (int i = 0; i < 100; i++) {
            expect(i + 1, sample.add(i, 1));
        }
        expect(6, sample.length("grüß"));
        expect(6, sample.sum(new double[] {1, 2, 3}, 3));
        expect(3, sample.sumInPlace(new double[] {1, 2}, 2));
        expect(42, sample.apply(value -> sample.add(value, 22), 20));
        return sample.version();
    }

    private static int leased(BackendProvider provider) {
        try (Lease lease = provider.acquire();
                MemoryScope scope = lease.openScope()) {
            Sample sample = lease.bind(Sample.class);
            int version = sample.version();
            Pointer cell = scope.allocate(Integer.BYTES);
            cell.set(0, sample.apply(unused -> sample.version(), 0));
            expect(version, cell.get(0, int.class));
            return version;
        }
    }

    private static int added(BackendProvider cpu, Op add, Sample sample) {
        try (Tensor addend = cpu.tensors().of(new float[] {1, 2});
                Tensor sum = add.call(addend, addend)) {
            expect(4, sum.toFloats()[1]);
        }
        return sample.version();
    }

    private static void expect(double expected, double actual) {
        if (actual != expected) {
            throw new IllegalStateException("a call gave " + actual + " for " + expected);
        }
    }
}
