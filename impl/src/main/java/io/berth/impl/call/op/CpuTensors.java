package io.berth.impl.call.op;

import io.berth.api.op.DataType;
import io.berth.api.op.Tensors;
import io.berth.impl.call.link.PrimitiveArrays;
import java.lang.ref.Cleaner;
import org.jspecify.annotations.Nullable;

/** Makes the tensors of one runtime that lie in main memory. */
public final class CpuTensors implements Tensors {
    private final Heap heap;
    private final TensorBudget budget = new TensorBudget();

    /** Guarded by this. It has a thread, so it is made for the first tensor. */
    private @Nullable Cleaner cleaner;

    public CpuTensors(Heap heap) {
        this.heap = heap;
    }

    @Override
    public CpuTensor allocate(DataType type, long... shape) {
        return new CpuTensor(this, type, shape, true);
    }

    /** Returns a tensor for someone who will write every element. */
    public CpuTensor uninitialised(DataType type, long[] shape) {
        return new CpuTensor(this, type, shape, false);
    }

    @Override
    public CpuTensor copyOf(DataType type, Object values, long[] shape) {
        int elementBytes = Values.requireFit(type, values.getClass());
        CpuTensor tensor = uninitialised(type, shape);
        try {
            if (PrimitiveArrays.lengthOf(values) != tensor.capacityIn(elementBytes)) {
                throw new IllegalArgumentException(tensor + " takes " + tensor.capacityIn(elementBytes)
                        + " values, not " + PrimitiveArrays.lengthOf(values));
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

    TensorBudget budget() {
        return budget;
    }

    synchronized Cleaner cleaner() {
        if (cleaner == null) {
            cleaner = Cleaner.create();
        }
        return cleaner;
    }
}
