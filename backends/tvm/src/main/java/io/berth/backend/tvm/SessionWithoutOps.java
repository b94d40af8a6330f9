package io.berth.backend.tvm;

import io.berth.api.OpException;
import io.berth.api.adapter.Kernel;
import io.berth.api.adapter.Request;
import io.berth.api.adapter.Session;
import io.berth.api.op.Catalogue;
import java.util.List;

/** A TVM library whose functions this adapter cannot call, and which a consumer has declared to bind its C API. */
final class SessionWithoutOps implements Session {
    @Override
    public Catalogue catalogue() {
        return new Catalogue(TvmAdapter.NAME, TvmAdapter.NAME, "", 0, List.of(RuntimeSession.CPU), List.of());
    }

    @Override
    public Kernel prepare(Request request) {
        throw new OpException(request.op().name(), OpException.UNSUPPORTED, "this TVM has no TVMFuncCall");
    }

    @Override
    public void close() {}
}
