package io.berth.bench.whole;

import java.util.Map;
import java.util.function.IntSupplier;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;

/** A library's version as a service, the way it is done with {@code Bundle-NativeCode}. */
public final class NativeCodeActivator implements BundleActivator, IntSupplier {
    @Override
    public void start(BundleContext context) {
        System.loadLibrary("sample");
        context.registerService(
                IntSupplier.class,
                this,
                FrameworkUtil.asDictionary(Map.of("name", context.getBundle().getSymbolicName())));
    }

    @Override
    public void stop(BundleContext context) {}

    @Override
    public native int getAsInt();
}
