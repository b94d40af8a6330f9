package io.berth.api.op;

import org.osgi.annotation.versioning.ProviderType;

/**
 * The ops of a backend. Those of a provider follow its swaps; those of a lease stay on one generation.
 *
 * <pre>{@code
 * Op matmul = provider.op("matmul");
 * try (Tensor a = provider.tensors().of(new float[] {1, 2, 3, 4}, 2, 2);
 *         Tensor product = matmul.call(a, a)) {
 *     float[] values = product.toFloats();
 * }
 * }</pre>
 */
@ProviderType
public interface Ops {
    /** Returns the generation's description of its ops and devices. This does not map a lazy backend. */
    Catalogue catalogue();

    /**
     * Returns an op. From now on an upgrade must have it too, with the same arguments, and with the attributes and
     * types that this bundle has used.
     *
     * @throws io.berth.api.OpException with the code {@code NOT_FOUND} if there is none of that name
     */
    Op op(String name);

    /**
     * Returns an op for a typed caller, such as a generated wrapper. It and every upgrade must fit the signature: the
     * same arguments, each of those attributes, and no other that a caller has to give.
     *
     * @param signature what {@link OpSpec#signature} gave when the caller was written
     * @throws io.berth.api.OpException with the code {@code NOT_FOUND} if there is none that fits
     */
    Op op(String name, String signature);

    /** Returns the factory for tensors in main memory. It is the same for every backend, and outlives this object. */
    Tensors tensors();

    /**
     * Returns a copy of a tensor on one of the catalogue's devices. On a {@code cpu}, the copy is in main memory.
     *
     * @throws io.berth.api.OpException if the generation has no such device, or the copy fails
     */
    Tensor toDevice(Tensor tensor, Device device);
}
