package io.berth.embedded;

import io.berth.api.BackendDeclaration;
import io.berth.api.BackendException;
import io.berth.api.BackendProvider;
import io.berth.api.BackendRuntime;
import io.berth.api.BackendUnavailableException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Berth running in a private OSGi framework.
 *
 * <pre>{@code
 * try (Berth berth = Berth.builder().declare("blas", Map.of()).start()) {
 *     Cblas blas = berth.backend("blas").bind(Cblas.class);
 *     double dot = blas.cblas_ddot(3, x, 1, y, 1);
 * }
 * }</pre>
 *
 * <p>It is safe for use by several threads, and several may run in one JVM. It keeps the JVM alive until it is closed.
 */
public final class Berth implements AutoCloseable {
    /** Long enough for several candidates in a row to hang in their probes. */
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final PrivateFramework framework;
    private final BackendRuntime runtime;

    private Berth(PrivateFramework framework, BackendRuntime runtime) {
        this.framework = framework;
        this.runtime = runtime;
    }

    /** Returns a builder with the default settings, under which the drop-ins of the default prefixes are served. */
    public static Builder builder() {
        return new Builder();
    }

    /**
     * Returns a backend once the files that are there now have been tried. To wait for one that is yet to be installed,
     * use {@link BackendRuntime#await}.
     *
     * @throws BackendUnavailableException with the reason, if the backend is not active
     */
    public BackendProvider backend(String name) throws InterruptedException {
        runtime.awaitSettled(name, PATIENCE);
        return runtime.await(name, Duration.ZERO);
    }

    /** Returns the runtime, for status, reload and rollback. */
    public BackendRuntime runtime() {
        return runtime;
    }

    /**
     * Withdraws every backend, stops the framework and deletes its storage. Bindings then throw
     * {@link BackendUnavailableException}. Closing again does nothing.
     *
     * @throws BackendException if the framework has not stopped after a minute
     */
    @Override
    public void close() {
        framework.close();
    }

    /** What to start with. It is not safe for use by several threads. */
    public static final class Builder {
        private static final String FIRST_PREFIXES = "prefixes.first";

        private final List<String> prefixes = new ArrayList<>();
        private final Map<String, Object> settings = new LinkedHashMap<>();
        private final List<BackendDeclaration> declarations = new ArrayList<>();
        private final List<Path> bundles = new ArrayList<>();

        private Builder() {}

        /**
         * Adds a prefix, to be searched after those added earlier and before the default ones. Together they are the
         * setting {@code prefixes.first}, so of this and {@link #set} for that key the later call counts.
         */
        public Builder prefix(Path directory) {
            prefixes.add(directory.toAbsolutePath().toString());
            settings.put(FIRST_PREFIXES, prefixes.toArray(String[]::new));
            return this;
        }

        /** Changes a setting of the configuration {@code io.berth}, such as {@code cache} or {@code grace}. */
        public Builder set(String key, String value) {
            settings.put(key, value);
            return this;
        }

        /** Declares a backend, with the keys of a declaration file. With none, the library has the backend's name. */
        public Builder declare(String name, Map<String, String> properties) {
            declarations.add(BackendDeclaration.of(name, properties));
            return this;
        }

        /** Adds a bundle to start, such as one that carries a backend. Berth's own on the class path need no adding. */
        public Builder bundle(Path jar) {
            bundles.add(jar);
            return this;
        }

        /**
         * Starts Berth. Backends load in the background.
         *
         * @throws IllegalArgumentException if a setting is unknown or invalid
         * @throws BackendException if the framework or a bundle does not start
         */
        public Berth start() throws InterruptedException {
            PrivateFramework framework = PrivateFramework.start();
            try {
                declarations.forEach(framework::declare);
                BackendRuntime runtime = framework.startRuntime(settings);
                requireAccepted(runtime);
                framework.startBundles(bundles);
                return new Berth(framework, runtime);
            } catch (RuntimeException e) {
                framework.closeAfter(e);
                throw e;
            }
        }

        /** The runtime would only say that it serves nothing, or carry on with earlier settings. */
        private static void requireAccepted(BackendRuntime runtime) {
            String rejected = runtime.summary().rejectedSettings;
            if (rejected != null) {
                throw new IllegalArgumentException(rejected);
            }
        }
    }
}
