package io.berth.impl.differential;

import io.berth.api.Lease;
import java.util.List;

/** The kernels and the kind of threads that it has chosen, and a product on those threads. */
final class OpenBlas implements Questions {
    interface C {
        String openblas_get_config();

        int openblas_get_parallel();

        int openblas_get_num_threads();
    }

    @Override
    public List<?> ask(Lease lease) {
        C c = lease.bind(C.class);
        return List.of(
                config(c),
                c.openblas_get_parallel(),
                c.openblas_get_num_threads(),
                lease.bind(Cblas.class).product());
    }

    /** The library writes this text into a static buffer. */
    private synchronized String config(C c) {
        return c.openblas_get_config();
    }
}
