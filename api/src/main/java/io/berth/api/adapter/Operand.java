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

    /** Returns what an adapter made it of, or null for a host tensor. */
    @Nullable
    Resident resident();

    /** Returns where the library sees the elements of a host tensor of numbers. It is aligned to 64 and never 0. */
    long address();

    /** Returns the elements of a host tensor of strings, not copied: a kernel sets those of its outputs here. */
    byte[][] strings();
}
