package io.berth.api.adapter;

import org.osgi.annotation.versioning.ConsumerType;

/** Runs the calls of one {@link Request}. */
@ConsumerType
@FunctionalInterface
public interface Kernel {
    /**
     * Runs the op, and gives its outputs to the invocation in order. Berth frees those if this throws.
     *
     * @throws io.berth.api.OpException if the op fails
     */
    void run(Invocation call);
}
