package io.berth.example.consumer;

import io.berth.api.BackendException;
import io.berth.api.BackendProvider;
import io.berth.api.Lease;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;

/** Multiplies matrices without a pause, checks every product, and reports twice a second. */
@Component
public final class Solver {
    private static final int ORDER = 64;
    private static final long REPORT_NANOS = 500_000_000;
    private static final long STOP_LIMIT_MILLIS = 10_000;

    private final BackendProvider provider;
    private final Cblas blas;
    private final Thread worker = new Thread(this::work, "solver");
    private volatile boolean stopped;

    // Written by the worker, and read by others once it has ended.
    private long calls;
    private long bad;

    /** The reference is static and the binding is made once: neither is disturbed by a swap. */
    @Activate
    public Solver(@Reference(target = "(name=blas)") BackendProvider provider) {
        this.provider = provider;
        blas = provider.bind(Cblas.class);
    }

    @Activate
    void start() {
        worker.start();
    }

    @Deactivate
    void stop() throws InterruptedException {
        stopped = true;
        worker.join(STOP_LIMIT_MILLIS);
        System.out.printf("solver: stopped after %d calls, %d failed or wrong%n", calls, bad);
    }

    private void work() {
        double[] matrix = IntStream.range(0, ORDER * ORDER).asDoubleStream().toArray();
        double[] identity = new double[ORDER * ORDER];
        IntStream.range(0, ORDER).forEach(i -> identity[i * ORDER + i] = 1);

        for (long reported = System.nanoTime(); !stopped; ) {
            calls++;
            try {
                bad += Arrays.equals(blas.multiply(ORDER, matrix, identity), matrix) ? 0 : 1;
                if (System.nanoTime() - reported > REPORT_NANOS) {
                    reported = System.nanoTime();
                    System.out.printf("solver: on generation %d, %d calls so far%n", generation(), calls);
                }
            } catch (BackendException e) {
                bad++;
            }
        }
    }

    private long generation() {
        try (Lease lease = provider.acquire()) {
            return lease.generation();
        }
    }
}
