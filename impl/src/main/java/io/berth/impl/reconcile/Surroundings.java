package io.berth.impl.reconcile;

import io.berth.impl.call.link.Linker;
import io.berth.impl.call.op.CpuTensors;
import io.berth.impl.call.op.SharedHeap;
import io.berth.impl.find.Machine;
import io.berth.impl.load.Adapters;
import io.berth.impl.load.DeviceSigns;
import io.berth.impl.support.Background;
import io.berth.impl.support.Log;

/**
 * What every name of a runtime shares.
 *
 * @param wake asks for another pass
 */
record Surroundings(
        Machine host,
        Linker linker,
        Publisher publisher,
        Background background,
        Log log,
        Runnable wake,
        SharedHeap sharedHeap,
        CpuTensors tensors,
        Adapters adapters,
        DeviceSigns deviceSigns,
        Peers peers) {}
