package io.berth.api.adapter;

import io.berth.api.op.DataType;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/** A tensor as an adapter sees it. */
@ProviderType
public interface Operand {
    /** Returns the type of its elements. */
    DataType type();

    /** Returns the size of each dimension. */
    long[] shape();

    /** Returns the size of its elements together, or 0 for strings and handles. */
    long bytes();

    /** Returns the adapter's object behind a resident tensor, or null for a tensor in main memory. */
    @Nullable
    Resident resident();

    /**
     * Returns where the library sees the elements of a numeric tensor in main memory. It is aligned to 64 and never 0.
     */
    long address();

    /** Returns the elements of a string tensor in main memory, not copied: a kernel sets those of its outputs here. */
    byte[][] strings();
}
