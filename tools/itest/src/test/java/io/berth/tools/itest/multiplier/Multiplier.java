package io.berth.tools.itest.multiplier;

import io.berth.api.BackendProvider;
import io.berth.api.op.Op;
import io.berth.api.op.Tensor;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.util.tracker.ServiceTracker;

/** A bundle whose threads multiply on the backend {@code compute}, and say which one has answered. */
public final class Multiplier implements BundleActivator {
    private final AtomicLong failures = new AtomicLong();
    private ServiceTracker<BackendProvider, BackendProvider> tracker;
    private List<Thread> threads;
    private volatile boolean stopped;

    @Override
    public void start(BundleContext context) throws InvalidSyntaxException {
        String filter = "(&(objectClass=" + BackendProvider.class.getName() + ")(name=compute))";
        tracker = new ServiceTracker<>(context, context.createFilter(filter), null);
        tracker.open();
        threads = Stream.generate(() -> new Thread(this::multiply)).limit(2).toList();
        threads.forEach(Thread::start);
    }

    @Override
    public void stop(BundleContext context) throws InterruptedException {
        stopped = true;
        for (Thread thread : threads) {
            thread.join();
        }
        tracker.close();
        System.out.println("multiplier: " + failures + " failed or wrong");
    }

    /** The service and its op are got once, as a static reference would get them. */
    private void multiply() {
        while (!stopped && tracker.isEmpty()) {
            pause();
        }
        BackendProvider compute = tracker.getService();
        Op matmul = compute.op("matmul");
        for (String last = ""; !stopped; pause()) {
            try (Tensor a = compute.tensors().of(new float[] {1, 2, 3, 4}, 2, 2)) {
                String backend = compute.catalogue().name();
                try (Tensor product = matmul.call(a, a)) {
                    if (!Arrays.equals(product.toFloats(), new float[] {7, 10, 15, 22})) {
                        failures.incrementAndGet();
                    }
                }
                if (!backend.equals(last)) {
                    System.out.println("multiplier: on " + backend);
                    last = backend;
                }
            } catch (RuntimeException e) {
                failures.incrementAndGet();
                e.printStackTrace();
            }
        }
    }

    private static void pause() {
        LockSupport.parkNanos(200_000);
    }
}
