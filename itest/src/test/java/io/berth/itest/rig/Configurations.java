package io.berth.itest.rig;

import java.io.IOException;
import java.util.Map;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;
import org.osgi.service.cm.Configuration;
import org.osgi.service.cm.ConfigurationAdmin;

/** Berth's configurations. Apart from the rest, which also runs where Configuration Admin's package is absent. */
public final class Configurations {
    private static final String ANY_LOCATION = "?";
    private static final String BACKEND_PID = "io.berth.backend";

    private final ConfigurationAdmin admin;

    Configurations(BundleContext context) {
        admin = context.getService(context.getServiceReference(ConfigurationAdmin.class));
    }

    public void setRuntime(Map<String, Object> values) throws IOException {
        runtime().update(FrameworkUtil.asDictionary(values));
    }

    public void deleteRuntime() throws IOException {
        runtime().delete();
    }

    public void setBackend(String name, Map<String, Object> values) throws IOException {
        backend(name).update(FrameworkUtil.asDictionary(values));
    }

    /** As a web console does it: the PID is generated, and holds no name. */
    public void addBackend(Map<String, Object> values) throws IOException {
        admin.createFactoryConfiguration(BACKEND_PID, ANY_LOCATION).update(FrameworkUtil.asDictionary(values));
    }

    public void deleteBackend(String name) throws IOException {
        backend(name).delete();
    }

    private Configuration runtime() throws IOException {
        return admin.getConfiguration("io.berth", ANY_LOCATION);
    }

    private Configuration backend(String name) throws IOException {
        return admin.getFactoryConfiguration(BACKEND_PID, name, ANY_LOCATION);
    }
}
