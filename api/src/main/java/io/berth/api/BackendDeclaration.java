package io.berth.api;

import java.util.Map;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * Declares a backend for as long as it is registered as a service.
 *
 * <pre>{@code
 * context.registerService(
 *         BackendDeclaration.class, BackendDeclaration.of("blas", Map.of("library", "openblas, blis")), null);
 * }</pre>
 *
 * <p>It is read when it is registered and whenever its service properties change. The registering bundle may carry the
 * library, as for {@link io.berth.api.annotation.ProvideBackend}.
 */
@ConsumerType
public interface BackendDeclaration {
    /** The namespace of the capability by which a manifest declares a backend. */
    String NAMESPACE = "berth.backend";

    /** The name of the {@code osgi.extender} capability that a bundle with such a manifest requires. */
    String EXTENDER = "io.berth";

    /**
     * Returns the backend's name: up to 100 ASCII letters, digits, {@code _}, {@code -}, {@code +} and {@code .}, of
     * which the first is a letter or a digit.
     */
    String name();

    /** Returns the keys and values, as a declaration file would hold them. Lists are separated by commas. */
    Map<String, String> properties();

    /** Returns a declaration with a fixed name and a copy of the given properties. */
    static BackendDeclaration of(String name, Map<String, String> properties) {
        record Fixed(@Override String name, @Override Map<String, String> properties) implements BackendDeclaration {}
        return new Fixed(name, Map.copyOf(properties));
    }
}
