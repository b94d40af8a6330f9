package io.berth.impl.reconcile;

import io.berth.impl.adapt.Adapters;
import io.berth.impl.adapt.DeviceSigns;
import io.berth.impl.ffi.Linker;
import io.berth.impl.find.Host;
import io.berth.impl.heap.SharedHeap;
import io.berth.impl.support.Background;
import io.berth.impl.support.Log;
import io.berth.impl.tensor.HostTensors;

/**
 * What every name of a runtime shares.
 *
 * @param wake asks for another pass
 */
record Surroundings(
        Host host,
        Linker linker,
        Publisher publisher,
        Background background,
        Log log,
        Runnable wake,
        SharedHeap sharedHeap,
        HostTensors tensors,
        Adapters adapters,
        DeviceSigns deviceSigns,
        Peers peers) {}
