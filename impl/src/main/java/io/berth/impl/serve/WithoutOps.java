package io.berth.impl.serve;

import io.berth.api.BackendException;
import io.berth.api.OpException;
import io.berth.api.op.Catalogue;
import io.berth.api.op.Device;
import io.berth.api.op.Op;
import io.berth.api.op.Ops;
import io.berth.api.op.Tensor;
import io.berth.api.op.Tensors;
import java.util.List;

/** What a library that no adapter knows says of its ops. */
interface WithoutOps extends Ops {
    @Override
    default Catalogue catalogue() {
        return new Catalogue("", "", "", 0, List.of(), List.of());
    }

    @Override
    default Op op(String name) {
        throw new OpException(name, OpException.NOT_FOUND, "there is no such op");
    }

    @Override
    default Op op(String name, String signature) {
        return op(name);
    }

    @Override
    default Tensors tensors() {
        throw new BackendException("there are no tensors without ops");
    }

    @Override
    default Tensor toDevice(Tensor tensor, Device device) {
        throw new OpException("toDevice", OpException.NOT_FOUND, "there is no " + device);
    }
}
