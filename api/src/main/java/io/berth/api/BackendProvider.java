package io.berth.api;

import io.berth.api.bind.Retained;
import io.berth.api.bind.Stateful;
import io.berth.api.op.Ops;
import java.util.function.Consumer;
import org.osgi.annotation.versioning.ProviderType;

/**
 * One backend, published as a service for as long as it has an active library.
 *
 * <pre>{@code
 * public interface Cblas {
 *     double cblas_ddot(int n, double[] x, int incx, double[] y, int incy);
 * }
 *
 * @Activate
 * public Solver(@Reference(target = "(name=blas)") BackendProvider provider) {
 *     blas = provider.bind(Cblas.class); // stays valid when the library is upgraded
 * }
 * }</pre>
 *
 * <p>A swap never unregisters the service. It takes these steps, and if one of the first three fails, the old
 * generation stays active:
 *
 * <ol>
 *   <li>The new generation is loaded, and its {@code init} function runs.
 *   <li>Every interface that is bound on a provider or an open lease is linked to it, and every op in use is looked up.
 *   <li>Every {@linkplain #prepare step} runs on it.
 *   <li>New calls and leases go to it. Running calls and open leases stay on the old one.
 *   <li>The service's properties change. The event comes from a queue for this backend, so a slow listener delays only
 *       this backend's later events. Several quick swaps may be announced by one event.
 *   <li>When the last of those calls and leases has ended, the old generation is retired.
 * </ol>
 *
 * <p>Each bundle gets a provider of its own. When the bundle releases the service, or the service is unregistered, its
 * leases are closed, its steps are removed, and its bindings throw {@link BackendUnavailableException}. So does every
 * method here except {@link #name} and {@link #tensors}. The first use of any method except {@link #catalogue} maps a
 * lazy backend.
 */
@ProviderType
public interface BackendProvider extends Ops {
    /** Service property: the backend's name, a {@code String}. */
    String NAME = "name";

    /** Service property: the active generation's number, a {@code Long} that grows with each swap. */
    String GENERATION = "berth.generation";

    /** Service property: the path of the file that the active generation was copied from, a {@code String}. */
    String LIBRARY = "berth.library";

    /** Service property, where known: the library's version, a {@code String}. */
    String VERSION = "berth.version";

    /**
     * Service property, where one is declared: the backend's version, an {@code org.osgi.framework.Version}. A library that has
     * none, such as a drop-in, is published at the version that it stands in for.
     *
     * @since 1.3
     */
    String DECLARED_VERSION = "version";

    /**
     * Service property, on a service that only the consumers of one range can see: that range, a {@code String}.
     *
     * @since 1.3
     */
    String RANGE = "berth.range";

    /** Service property, where an adapter knows the library: the name of its ABI, a {@code String}. */
    String ABI = "berth.abi";

    /** Service property, where known: the devices that it has found, such as {@code cuda:0}, a {@code String[]}. */
    String DEVICES = "berth.devices";

    /** Service property, where known: the names of its ops, a {@code String[]}. */
    String OPS = "berth.ops";

    /** Returns the backend's name. */
    String name();

    /**
     * Returns an implementation of an interface whose calls go to whichever generation is active. Two calls in a row
     * may reach two generations; {@linkplain #acquire a lease} keeps them on one.
     *
     * @param type an interface as {@link io.berth.api.bind} describes; it need not be public or exported
     * @throws MissingSymbolException if the library lacks a function that is not optional
     * @throws BindException if a method cannot be mapped, or if the interface needs a lease because it passes pointers,
     *     has a {@link Retained} callback or is {@link Stateful}
     */
    <T> T bind(Class<T> type);

    /** Returns a lease on the active generation. The caller closes it. */
    Lease acquire();

    /** Tells whether the active generation has a function. */
    boolean has(String symbol);

    /**
     * Runs a step on the active generation now, and on each later generation before it takes a call. Later runs are on
     * a thread of the runtime, in the order of registration. If one throws, or takes more than a minute, the upgrade is
     * refused and the reason is kept in the backend's status. If the first run throws, so does this method, and the
     * step is not registered.
     *
     * @param step gets a lease on the generation to prepare, which is closed when the step returns
     * @return a registration that removes the step when it is closed; an upgrade that it refused is then tried again
     */
    Registration prepare(Consumer<Lease> step);
}
