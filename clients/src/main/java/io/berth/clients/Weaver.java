package io.berth.clients;

import io.berth.api.BackendException;
import io.berth.clients.attach.ClientLoaders;
import io.berth.clients.weave.LoadCalls;
import io.berth.clients.woven.Loads;
import java.lang.System.Logger.Level;
import org.osgi.framework.Bundle;
import org.osgi.framework.hooks.weaving.WeavingHook;
import org.osgi.framework.hooks.weaving.WovenClass;

/** Redirects the calls by which clients load libraries. No other bundle's classes are changed. */
record Weaver(Bundle own, Services services, ClientLoaders loaders) implements WeavingHook {
    private static final String RUNTIME = "io.berth.impl";

    /** A framework drops a hook that throws. */
    @Override
    public void weave(WovenClass woven) {
        Bundle bundle = woven.getBundleWiring().getBundle();
        String name = bundle.getSymbolicName();
        // Deciding takes the classes of this bundle and of the runtime, so it must not be needed to define them.
        if (bundle.equals(own) || name == null || name.startsWith(RUNTIME)) {
            return;
        }
        try {
            if (LoadCalls.occurIn(woven.getBytes())
                    && !services.clients().backendsOf(name).isEmpty()) {
                woven.setBytes(LoadCalls.redirected(woven.getBytes()));
                woven.getDynamicImports().add(importOfLoads());
                loaders.add(woven.getBundleWiring()).woven().add(woven.getClassName());
            }
        } catch (BackendException notRunning) {
            // If it turns out to be a client, the status tells of this class.
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (RuntimeException e) {
            System.getLogger("io.berth")
                    .log(Level.DEBUG, woven.getClassName() + " of " + name + " is left as it is: " + e);
        }
    }

    private String importOfLoads() {
        return "%s;bundle-symbolic-name=\"%s\";bundle-version=\"[%3$s,%3$s]\""
                .formatted(Loads.class.getPackageName(), own.getSymbolicName(), own.getVersion());
    }
}
