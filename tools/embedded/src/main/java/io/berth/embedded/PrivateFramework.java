package io.berth.embedded;

import io.berth.api.BackendDeclaration;
import io.berth.api.BackendException;
import io.berth.api.BackendRuntime;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.jar.JarInputStream;
import org.apache.commons.io.file.PathUtils;
import org.apache.felix.framework.FrameworkFactory;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.FrameworkEvent;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.launch.Framework;
import org.osgi.service.cm.ConfigurationAdmin;

/** A Felix in a temporary directory. It takes Berth's API from the class path, and the rest from this jar. */
final class PrivateFramework {
    static final String PID = "io.berth";

    private static final List<String> PLATFORM = List.of(
            "org.osgi.util.function",
            "org.osgi.util.promise",
            "org.osgi.service.component",
            "org.apache.felix.configadmin",
            "org.apache.felix.scr");
    private static final String RUNTIME = "berth-impl-with-jna";
    private static final long STOP_LIMIT_SECONDS = 60;

    private final Framework felix;
    private final Path storage;
    private final AtomicBoolean closed = new AtomicBoolean();

    private PrivateFramework(Path storage, String sharedPackages) {
        this.storage = storage;
        Map<String, String> properties = Map.ofEntries(
                Map.entry(Constants.FRAMEWORK_STORAGE, storage.toString()),
                Map.entry(Constants.FRAMEWORK_SYSTEMPACKAGES_EXTRA, sharedPackages),
                Map.entry("io.berth.cache.user", "true"),
                // The threads of a parallel resolver would outlive the framework.
                Map.entry("felix.resolver.parallelism", "1"),
                // The JVM has one URL handler factory, and it is the program's.
                Map.entry("felix.service.urlhandlers", "false"));
        felix = new FrameworkFactory().newFramework(properties);
    }

    static PrivateFramework start() {
        PrivateFramework framework;
        try {
            String sharedPackages = apiPackages() + ",org.osgi.service.cm;version=1.6.1";
            framework = new PrivateFramework(Files.createTempDirectory("berth-framework"), sharedPackages);
        } catch (IOException e) {
            throw new BackendException("the framework's storage could not be made; java.io.tmpdir moves it: " + e, e);
        }
        try {
            framework.felix.start();
            return framework;
        } catch (BundleException e) {
            BackendException failure = new BackendException("the framework did not start: " + e.getMessage(), e);
            framework.closeAfter(failure);
            throw failure;
        }
    }

    void declare(BackendDeclaration declaration) {
        context().registerService(BackendDeclaration.class, declaration, null);
    }

    /** Configures the runtime and then starts it, so that it never acts on the default settings. */
    BackendRuntime startRuntime(Map<String, Object> settings) {
        try {
            for (String name : PLATFORM) {
                context().installBundle(name, carried(name)).start();
            }
            service(ConfigurationAdmin.class).getConfiguration(PID, "?").update(FrameworkUtil.asDictionary(settings));
            context().installBundle(RUNTIME, carried(RUNTIME)).start();
            return service(BackendRuntime.class);
        } catch (BundleException | IOException e) {
            throw new BackendException("Berth's runtime did not start: " + e.getMessage(), e);
        }
    }

    /**
     * Starts the program's bundles, then those of Berth's own that it did not give: the ones on the class path, and
     * {@code cpu}. All are installed before any starts, since they may need one another.
     */
    void startBundles(List<Path> jars) {
        List<Bundle> bundles = new ArrayList<>();
        for (Path jar : jars) {
            try (InputStream content = Files.newInputStream(jar)) {
                bundles.add(context().installBundle(jar.toUri().toString(), content));
            } catch (BundleException | IOException e) {
                throw new BackendException(jar + " could not be installed as a bundle: " + e, e);
            }
        }
        try {
            for (Map.Entry<String, URL> own : OwnBundles.find().entrySet()) {
                if (bundles.stream().noneMatch(bundle -> own.getKey().equals(bundle.getSymbolicName()))) {
                    URL jar = own.getValue();
                    bundles.add(context().installBundle(jar.toString(), jar.openStream()));
                }
            }
        } catch (BundleException | IOException e) {
            throw new BackendException("Berth's bundles on the class path could not be installed: " + e, e);
        }
        // It must be there before a client loads its library.
        bundles.sort(Comparator.comparing(bundle -> !OwnBundles.CLIENTS.equals(bundle.getSymbolicName())));
        for (Bundle bundle : bundles) {
            try {
                if (bundle.getHeaders().get(Constants.FRAGMENT_HOST) == null) {
                    bundle.start();
                }
            } catch (BundleException e) {
                throw new BackendException(bundle.getLocation() + " could not be started: " + e.getMessage(), e);
            }
        }
    }

    void close() {
        if (closed.getAndSet(true)) {
            return;
        }
        // A program that is being interrupted is the very one that needs its clean-up done.
        boolean interrupted = Thread.interrupted();
        try {
            felix.stop();
            if (felix.waitForStop(TimeUnit.SECONDS.toMillis(STOP_LIMIT_SECONDS)).getType()
                    == FrameworkEvent.WAIT_TIMEDOUT) {
                throw new BackendException("the framework did not stop in " + STOP_LIMIT_SECONDS + " s");
            }
            PathUtils.deleteDirectory(storage);
        } catch (BundleException | IOException e) {
            throw new BackendException("the framework in " + storage + " could not be removed: " + e, e);
        } catch (InterruptedException e) {
            interrupted = true;
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Closes without hiding the failure that made it necessary. */
    void closeAfter(Exception failure) {
        try {
            close();
        } catch (BackendException e) {
            failure.addSuppressed(e);
        }
    }

    private BundleContext context() {
        return felix.getBundleContext();
    }

    /** Both services that are needed are registered by the time their bundle has started. */
    private <T> T service(Class<T> type) {
        ServiceReference<T> reference = context().getServiceReference(type);
        T service = reference == null ? null : context().getService(reference);
        if (service == null) {
            throw new BackendException(type.getSimpleName() + " did not start; standard error has the cause");
        }
        return service;
    }

    private static String apiPackages() throws IOException {
        try (JarInputStream api = new JarInputStream(carried("berth-api"))) {
            return api.getManifest().getMainAttributes().getValue(Constants.EXPORT_PACKAGE);
        }
    }

    private static InputStream carried(String name) {
        String resource = "bundles/" + name + ".jar";
        return Objects.requireNonNull(PrivateFramework.class.getResourceAsStream(resource), resource);
    }
}
