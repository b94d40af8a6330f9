package io.berth.api.adapter;

import io.berth.api.OpException;
import io.berth.api.op.Catalogue;
import io.berth.api.op.Device;
import org.osgi.annotation.versioning.ConsumerType;

/** An adapter's use of one generation. Any number of threads call it and its kernels at once. */
@ConsumerType
public interface Session {
    /** Returns what the library is and has. It is asked once. */
    Catalogue catalogue();

    /**
     * Returns the means to run a call that Berth has checked against the catalogue. Berth keeps it for as long as calls
     * agree in all that the request says, and then just drops it, so it should be cheap and own nothing native.
     *
     * @throws io.berth.api.OpException if the op cannot run so
     */
    Kernel prepare(Request request);

    /** Copies a host tensor to one of the catalogue's devices that is no {@code cpu}. */
    default Resident upload(Operand host, Device device) {
        throw new OpException("toDevice", OpException.UNSUPPORTED, "this backend keeps no tensors on " + device);
    }

    /** Ends it. No call is running, and every resident has been released. */
    void close();
}
