package io.berth.impl.call.op;

import io.berth.api.OpException;
import io.berth.api.StalePointerException;
import io.berth.api.adapter.Resident;
import io.berth.api.adapter.Session;
import io.berth.api.op.Catalogue;
import io.berth.api.op.Device;
import io.berth.api.op.Tensor;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** The ops of one generation. Its callers are inside that generation. */
public final class Engine {
    static final int KEPT_CALLS = Integer.highestOneBit(Runtime.getRuntime().availableProcessors() * 8);

    private final Session session;
    private final Catalogue catalogue;
    private final CpuTensors tensors;
    private final Heap scratch;
    private final String generation;
    private final ResidentTensor.Home home;
    private final AtomicReferenceArray<@Nullable Call> kept = new AtomicReferenceArray<>(KEPT_CALLS);

    /** Takes memory that only this generation's process sees, and the engine of a plug-in's parent if it is one. */
    public Engine(
            Session session,
            Catalogue catalogue,
            CpuTensors tensors,
            Heap scratch,
            String generation,
            @Nullable Engine parent) {
        this.session = session;
        this.catalogue = catalogue;
        this.tensors = tensors;
        this.scratch = scratch;
        this.generation = generation;
        home = parent != null ? parent.home : new ResidentTensor.Home(generation);
    }

    public Session session() {
        return session;
    }

    public Catalogue catalogue() {
        return catalogue;
    }

    CpuTensors tensors() {
        return tensors;
    }

    Heap scratch() {
        return scratch;
    }

    /** Each thread starts at a slot of its own, so that threads seldom take turns with one cache line. */
    Call borrow() {
        int first = (int) Thread.currentThread().getId();
        for (int tried = 0; tried < KEPT_CALLS; tried++) {
            int slot = (first + tried) & (KEPT_CALLS - 1);
            Call known = kept.getAcquire(slot);
            if (known == null) {
                return newCall(slot);
            }
            if (known.claim()) {
                return known;
            }
        }
        return new Call(this);
    }

    private Call newCall(int slot) {
        Call made = new Call(this);
        if (kept.compareAndSet(slot, null, made)) {
            made.keep();
        }
        return made;
    }

    /** Enters a tensor's gate if this generation can use it, and otherwise returns what is wrong with it. */
    @Nullable
    String enter(@Nullable Tensor tensor) {
        if (tensor instanceof ResidentTensor resident
                && resident.home() != home
                && resident.uses().isOpen()) {
            throw new StalePointerException(
                    "is " + resident + " of " + resident.home() + ", and this call goes to " + generation
                            + (resident.isHandle()
                                    ? ": use a lease to stay on one generation"
                                    : ": copy it with toHost, or use a lease to stay on one generation"));
        }
        if (tensor instanceof ResidentTensor || (tensor instanceof CpuTensor onCpu && onCpu.isFrom(tensors))) {
            return ((GuardedTensor) tensor).uses().tryEnter() ? null : "is a tensor that has been closed";
        }
        return tensor == null ? "is null" : "was not made by this Berth runtime: copy it with tensors()";
    }

    ResidentTensor adopt(Resident resident, OpTarget target) {
        ResidentTensor tensor = new ResidentTensor(resident, home, tensors);
        target.keep(tensor);
        return tensor;
    }

    /** Copies a tensor of any generation. */
    public Tensor toDevice(Tensor tensor, Device device, OpTarget target) {
        Device own = catalogue.devices().stream()
                .filter(each -> each.type().equals(device.type()) && each.id() == device.id())
                .findFirst()
                .orElseThrow(() -> new OpException(
                        "toDevice",
                        OpException.NOT_FOUND,
                        generation + " has no device " + device + ", only " + catalogue.devices()));
        if (tensor instanceof ResidentTensor resident && resident.uses().isOpen()) {
            try (Tensor onCpu = resident.toHost()) {
                return toDevice(onCpu, own, target);
            }
        }
        String flaw = enter(tensor);
        if (flaw != null) {
            throw CallCheck.invalid("toDevice", "its argument " + flaw);
        }
        GuardedTensor onCpu = (GuardedTensor) tensor;
        try {
            return own.type().equals("cpu") ? onCpu.toHost() : adopt(session.upload(onCpu, own), target);
        } finally {
            onCpu.uses().exit();
        }
    }

    /** Frees what it keeps for calls. None is running, and none will. */
    public void close() {
        for (int slot = 0; slot < kept.length(); slot++) {
            Call call = kept.getAndSet(slot, null);
            if (call != null) {
                call.free();
            }
        }
    }

    @Override
    public String toString() {
        return generation;
    }
}
