package io.berth.impl.marshal;

import io.berth.api.bind.Pointer;
import io.berth.impl.ffi.Memory;

/** Where a value from C comes from, which decides whose its pointers are. */
public interface Source {
    Memory memory();

    Pointer pointerAt(long address);
}
