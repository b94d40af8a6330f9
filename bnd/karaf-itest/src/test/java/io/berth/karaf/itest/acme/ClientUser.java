package io.berth.karaf.itest.acme;

import io.berth.fixtures.PublishedClient;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;

/** Uses a published client whenever it starts, and leaves the answer in a system property of its own name. */
public final class ClientUser implements BundleActivator {
    @Override
    public void start(BundleContext context) {
        PublishedClient client =
                PublishedClient.valueOf(context.getBundle().getHeaders().get("Client"));
        System.setProperty(context.getBundle().getSymbolicName(), client.use(ClientUser.class.getClassLoader()));
    }

    @Override
    public void stop(BundleContext context) {
        System.clearProperty(context.getBundle().getSymbolicName());
    }
}
