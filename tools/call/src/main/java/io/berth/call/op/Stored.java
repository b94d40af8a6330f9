package io.berth.call.op;

import io.berth.api.op.DataType;
import io.berth.api.op.Tensor;

/** An operand that is a file's content. */
record Stored(Tensor tensor) implements Operand {
    @Override
    public DataType type() {
        return tensor.type();
    }
}
