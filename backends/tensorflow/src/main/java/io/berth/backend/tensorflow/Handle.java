package io.berth.backend.tensorflow;

import io.berth.api.adapter.Operand;
import io.berth.api.adapter.Resident;
import io.berth.api.op.DataType;
import io.berth.api.op.Device;

/** A tensor of resources or variants, held by a {@code TFE_TensorHandle}. */
final class Handle implements Resident {
    private final CApi c;
    private final long address;
    private final DataType type;
    private final long[] shape;

    Handle(CApi c, long address, DataType type, long[] shape) {
        this.c = c;
        this.address = address;
        this.type = type;
        this.shape = shape;
    }

    long address() {
        return address;
    }

    @Override
    public DataType type() {
        return type;
    }

    @Override
    public long[] shape() {
        return shape.clone();
    }

    @Override
    public Device device() {
        return EagerSession.CPU;
    }

    @Override
    public void copyTo(Operand target) {
        throw new UnsupportedOperationException("a " + type + " has no elements to copy");
    }

    @Override
    public void release() {
        c.TFE_DeleteTensorHandle(address);
    }
}
