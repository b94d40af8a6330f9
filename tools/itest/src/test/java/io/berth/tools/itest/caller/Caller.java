package io.berth.tools.itest.caller;

import io.berth.api.BackendRuntime;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;
import org.osgi.util.tracker.ServiceTracker;

/** A bundle that calls the backend {@code demo} through one binding until it stops, and prints each new answer. */
public final class Caller implements BundleActivator {
    private static final Duration LIMIT = Duration.ofMinutes(2);

    public interface Answer {
        int answer();
    }

    private Thread thread;

    @Override
    public void start(BundleContext context) {
        ServiceTracker<BackendRuntime, BackendRuntime> runtimes =
                new ServiceTracker<>(context, BackendRuntime.class, null);
        runtimes.open();
        thread = new Thread(() -> {
            try {
                call(runtimes.waitForService(LIMIT.toMillis())
                        .await("demo", LIMIT)
                        .bind(Answer.class));
            } catch (InterruptedException e) {
                System.out.println("caller: stopped before its first call");
            }
        });
        thread.start();
    }

    /** A failed call ends the thread, and with it the answers. */
    private static void call(Answer demo) {
        int last = 0;
        while (!Thread.currentThread().isInterrupted()) {
            int answer = demo.answer();
            if (answer != last) {
                System.out.println("caller: answer " + answer);
            }
            last = answer;
            LockSupport.parkNanos(50_000);
        }
        System.out.println("caller: no call failed");
    }

    @Override
    public void stop(BundleContext context) throws InterruptedException {
        thread.interrupt();
        thread.join(LIMIT.toMillis());
    }
}
