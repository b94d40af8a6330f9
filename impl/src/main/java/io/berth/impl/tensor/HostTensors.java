package io.berth.impl.tensor;

import io.berth.api.op.DataType;
import io.berth.api.op.Tensors;
import io.berth.impl.heap.Heap;
import java.lang.ref.Cleaner;
import org.jspecify.annotations.Nullable;

/** Makes the host tensors of one runtime. */
public final class HostTensors implements Tensors {
    private final Heap heap;

    /** Guarded by this. It has a thread, so it is made for the first tensor. */
    private @Nullable Cleaner cleaner;

    public HostTensors(Heap heap) {
        this.heap = heap;
    }

    @Override
    public HostTensor allocate(DataType type, long... shape) {
        return new HostTensor(this, type, shape, true);
    }

    /** Returns a tensor for someone who will write every element. */
    public HostTensor uninitialised(DataType type, long[] shape) {
        return new HostTensor(this, type, shape, false);
    }

    @Override
    public HostTensor copyOf(DataType type, Object values, long[] shape) {
        int elementBytes = Values.requireFit(type, values.getClass());
        HostTensor tensor = uninitialised(type, shape);
        try {
            if (Values.lengthOf(values) != tensor.capacityIn(elementBytes)) {
                throw new IllegalArgumentException(tensor + " takes " + tensor.capacityIn(elementBytes)
                        + " values, not " + Values.lengthOf(values));
            }
            tensor.write(0, values);
            return tensor;
        } catch (RuntimeException e) {
            tensor.close();
            throw e;
        }
    }

    public Heap heap() {
        return heap;
    }

    synchronized Cleaner cleaner() {
        if (cleaner == null) {
            cleaner = Cleaner.create();
        }
        return cleaner;
    }
}
