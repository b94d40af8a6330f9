package io.berth.tools.itest.stopper;

import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;

/** A bundle that has done its work as soon as it starts. */
public final class Stopper implements BundleActivator {
    @Override
    public void start(BundleContext context) throws BundleException {
        System.out.println("stopping the framework");
        context.getBundle(0).stop();
    }

    @Override
    public void stop(BundleContext context) {}
}
