package io.berth.itest.rig;

import static org.ops4j.pax.exam.CoreOptions.bootDelegationPackages;
import static org.ops4j.pax.exam.CoreOptions.bundle;
import static org.ops4j.pax.exam.CoreOptions.composite;
import static org.ops4j.pax.exam.CoreOptions.frameworkProperty;
import static org.ops4j.pax.exam.CoreOptions.junitBundles;
import static org.ops4j.pax.exam.CoreOptions.systemPackages;
import static org.ops4j.pax.exam.CoreOptions.when;

import java.nio.file.Path;
import org.ops4j.pax.exam.Option;

/** What a framework holds before a test starts Berth in it. */
public final class Provisioning {
    private Provisioning() {}

    /** Returns what Berth requires, a Log Service, and the tools of the tests. */
    public static Option base() {
        return composite(
                junitBundles(),
                systemPackages("org.slf4j;version=1.7.36"),
                bootDelegationPackages("org.assertj.*", "org.awaitility", "org.awaitility.*", "aQute.*"),
                bootDelegationPackages("io.berth.fixtures"),
                frameworkProperty("org.osgi.framework.bundle.parent").value("framework"),
                frameworkProperty("org.osgi.service.log.admin.loglevel").value("INFO"),
                // Equinox has one built in.
                when(framework().equals("felix")).useOptions(bundle(locationOf("org.apache.felix.log"))),
                bundle(locationOf("org.osgi.util.function")),
                bundle(locationOf("org.osgi.util.promise")),
                bundle(locationOf("org.osgi.service.component")),
                bundle(locationOf("org.apache.felix.scr")),
                bundle(locationOf("jna")),
                bundle(locationOf("berth-api")));
    }

    public static Option configurationAdmin() {
        return bundle(locationOf("org.apache.felix.configadmin"));
    }

    /** Returns the framework that the build asked for. */
    static String framework() {
        return System.getProperty("itest.framework");
    }

    static Path jarOf(String artifact) {
        return Path.of(System.getProperty("itest.bundles"), artifact + ".jar");
    }

    static String locationOf(String artifact) {
        return jarOf(artifact).toUri().toString();
    }
}
