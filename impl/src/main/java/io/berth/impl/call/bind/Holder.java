package io.berth.impl.call.bind;

/** The consumer on whose behalf calls are made. */
public interface Holder {
    /** Returns what messages call it. */
    String label();

    boolean hasEnded();
}
