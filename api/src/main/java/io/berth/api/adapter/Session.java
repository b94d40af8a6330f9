package io.berth.api.adapter;

import io.berth.api.OpException;
import io.berth.api.op.Catalogue;
import io.berth.api.op.Device;
import org.osgi.annotation.versioning.ConsumerType;

/** An adapter's use of one generation. Any number of threads call it and its kernels at once. */
@ConsumerType
public interface Session {
    /** Returns the library's catalogue. Berth calls this once. */
    Catalogue catalogue();

    /**
     * Returns a kernel for a call that Berth has checked against the catalogue. Berth keeps it for as long as calls
     * make the same request, and then just drops it, so it should be cheap and own nothing native.
     *
     * @throws io.berth.api.OpException if the op cannot run with these arguments
     */
    Kernel prepare(Request request);

    /** Copies a tensor from main memory to one of the catalogue's devices other than a {@code cpu}. */
    default Resident upload(Operand host, Device device) {
        throw new OpException("toDevice", OpException.UNSUPPORTED, "this backend keeps no tensors on " + device);
    }

    /** Ends the session. No call is running, and every resident tensor has been released. */
    void close();
}
