package io.berth.impl.call.op.abi;

import io.berth.api.bind.Pointer;
import io.berth.api.bind.Slot;
import io.berth.api.bind.Symbol;
import io.berth.impl.call.op.abi.Header.BerthBackend;
import io.berth.impl.call.op.abi.Header.BerthOp;
import org.jspecify.annotations.Nullable;

/** The functions of {@code berth.h}. Addresses are numbers here, so that calls take the linker's shortest way. */
final class Functions {
    static final String ENTRY = "berth_backend";

    private Functions() {}

    interface EntryPoint {
        @Symbol(ENTRY)
        @Nullable
        Pointer table();
    }

    interface OfBackend {
        @Slot(BerthBackend.SURVEY / Pointer.BYTES)
        void survey(Pointer survey);

        @Slot(value = BerthBackend.OPEN / Pointer.BYTES, optional = true)
        int open(long[] context, byte[] error);

        @Slot(value = BerthBackend.CLOSE / Pointer.BYTES, optional = true)
        void close(long context);

        @Slot(value = BerthBackend.ALLOCATE / Pointer.BYTES, optional = true)
        int allocate(long context, long device, long bytes, long[] data, byte[] error);

        @Slot(value = BerthBackend.RELEASE / Pointer.BYTES, optional = true)
        void release(long context, long device, long data);

        @Slot(value = BerthBackend.COPY_TO_DEVICE / Pointer.BYTES, optional = true)
        int copyToDevice(long context, long device, long data, long onCpu, long bytes, byte[] error);

        @Slot(value = BerthBackend.COPY_TO_HOST / Pointer.BYTES, optional = true)
        int copyToHost(long context, long device, long onCpu, long data, long bytes, byte[] error);
    }

    interface OfOp {
        @Slot(BerthOp.RUN / Pointer.BYTES)
        int run(long call, long error);

        @Slot(value = BerthOp.INFER / Pointer.BYTES, optional = true)
        int infer(long call, long output, long[] shape, byte[] error);
    }
}
