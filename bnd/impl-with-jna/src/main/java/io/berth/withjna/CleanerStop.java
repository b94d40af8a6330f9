package io.berth.withjna;

import com.sun.jna.internal.Cleaner;
import java.lang.reflect.Field;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;

/**
 * Ends the thread of this bundle's JNA when the bundle stops. JNA has no call for it and waits for its objects to be
 * collected, but the thread itself keeps them and the class loader reachable.
 */
public final class CleanerStop implements BundleActivator {
    private static final long LIMIT_MILLIS = 10_000;

    @Override
    public void start(BundleContext context) {}

    /** Declarative Services has stopped the runtime by now. */
    @Override
    public void stop(BundleContext context) throws ReflectiveOperationException, InterruptedException {
        Cleaner cleaner = Cleaner.getCleaner();
        Field field = Cleaner.class.getDeclaredField("cleanerThread");
        field.setAccessible(true);
        Thread thread;
        synchronized (cleaner) {
            thread = (Thread) field.get(cleaner);
            // So that JNA makes a new one if the bundle is started again.
            field.set(cleaner, null);
        }
        if (thread != null) {
            thread.interrupt();
            thread.join(LIMIT_MILLIS);
        }
    }
}
