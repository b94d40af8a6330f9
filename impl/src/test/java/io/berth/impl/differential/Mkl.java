package io.berth.impl.differential;

import io.berth.api.Lease;
import java.util.List;

/** A dispatcher that opens its interface, its threads and its kernels at the first call. */
final class Mkl implements Questions {
    interface C {
        void MKL_Get_Version_String(byte[] text, int capacity);

        int MKL_Get_Max_Threads();
    }

    @Override
    public List<?> ask(Lease lease) {
        C c = lease.bind(C.class);
        byte[] version = new byte[256];
        c.MKL_Get_Version_String(version, version.length - 1);
        return List.of(
                Questions.text(version),
                c.MKL_Get_Max_Threads(),
                lease.bind(Cblas.class).product());
    }
}
