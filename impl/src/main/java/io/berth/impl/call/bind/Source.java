package io.berth.impl.call.bind;

import io.berth.api.bind.Pointer;
import io.berth.impl.call.link.Memory;

/** Where a value from C comes from, which decides whose its pointers are. */
public interface Source {
    Memory memory();

    Pointer pointerAt(long address);
}
