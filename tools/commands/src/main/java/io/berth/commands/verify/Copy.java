package io.berth.commands.verify;

import io.berth.api.BackendDeclaration;
import io.berth.api.BackendException;
import io.berth.api.BackendProvider;
import io.berth.api.BackendRuntime;
import io.berth.api.dto.BackendDTO;
import io.berth.api.dto.DependencyDTO;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.ServiceRegistration;
import org.osgi.framework.hooks.service.EventListenerHook;
import org.osgi.framework.hooks.service.FindHook;

/**
 * A backend's library under a name of its own, so that checks can call, crash and swap it while the backend serves.
 * Its service is hidden, since a consumer that chooses a backend by its ops would otherwise take it.
 */
public final class Copy implements AutoCloseable {
    private static final Duration LOAD_LIMIT = Duration.ofMinutes(2);

    private final String name = "verify-" + UUID.randomUUID().toString().substring(0, 8);
    private final BackendRuntime runtime;
    private final List<ServiceRegistration<?>> hooks;
    private final ServiceRegistration<?> declaration;

    /** Declares a copy of a backend that is active. */
    public Copy(BackendRuntime runtime, BackendDTO backend) {
        this.runtime = runtime;
        Map<String, String> keys = keysFor(backend);
        // The commands' own bundle need not be started.
        BundleContext context = FrameworkUtil.getBundle(runtime.getClass()).getBundleContext();
        FindHook fromSearches = (searcher, type, filter, all, found) -> found.removeIf(this::isOfCopy);
        EventListenerHook fromListeners = (event, listeners) -> {
            if (isOfCopy(event.getServiceReference())) {
                listeners.clear();
            }
        };
        hooks = List.of(
                context.registerService(FindHook.class, fromSearches, null),
                context.registerService(EventListenerHook.class, fromListeners, null));
        declaration = context.registerService(BackendDeclaration.class, BackendDeclaration.of(name, keys), null);
    }

    /** Waits until the copy has loaded or failed, and returns its name. */
    public String await() throws InterruptedException {
        runtime.awaitSettled(name, LOAD_LIMIT);
        if (runtime.status(name).candidates.isEmpty()) {
            throw new BackendException("this runtime starts no copy to check, as when the setting 'only' is in force or"
                    + " the library's file has gone; run 'berth verify' on the command line");
        }
        return name;
    }

    private static Map<String, String> keysFor(BackendDTO backend) {
        Map<String, String> keys = new HashMap<>();
        keys.put("library", Objects.requireNonNull(backend.library));
        keys.put("optional", "true");
        if (System.getProperty("os.name").equals("Linux")) {
            keys.put("isolation", "process");
            // The backend may have found its dependencies through its prefix, which the copy does not have.
            String directories = backend.candidates.stream()
                    .filter(candidate -> candidate.path.equals(backend.library))
                    .flatMap(candidate -> directoriesOf(candidate.dependencies))
                    .distinct()
                    .collect(Collectors.joining(File.pathSeparator));
            if (!directories.isEmpty()) {
                keys.put("environment", "LD_LIBRARY_PATH=" + directories);
            }
        }
        return keys;
    }

    private static Stream<String> directoriesOf(List<DependencyDTO> dependencies) {
        return dependencies.stream()
                .filter(dependency -> !dependency.shared)
                .flatMap(dependency -> Stream.concat(
                        Stream.ofNullable(dependency.path)
                                .map(path -> String.valueOf(Path.of(path).getParent())),
                        directoriesOf(dependency.dependencies)));
    }

    private boolean isOfCopy(ServiceReference<?> service) {
        return name.equals(service.getProperty(BackendProvider.NAME));
    }

    @Override
    public void close() {
        boolean interrupted = Thread.interrupted();
        try {
            declaration.unregister();
            // The service stays hidden until it has been withdrawn.
            runtime.awaitSettled(name, LOAD_LIMIT);
        } catch (InterruptedException e) {
            interrupted = true;
        } finally {
            hooks.forEach(ServiceRegistration::unregister);
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
