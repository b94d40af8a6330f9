package io.berth.clients.sample;

import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;

/** Uses its bundle's library while it starts and stops, and notes each use in a system property. */
public final class Dependent implements BundleActivator {
    public static final String JOURNAL = "sample.journal";

    @Override
    public void start(BundleContext context) {
        note("start");
    }

    @Override
    public void stop(BundleContext context) {
        note("stop");
    }

    private static void note(String event) {
        System.getProperties().merge(JOURNAL, event + JniSample.version() + " ", (old, more) -> "" + old + more);
    }
}
