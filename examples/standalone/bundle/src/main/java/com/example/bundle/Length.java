package com.example.bundle;

import io.berth.api.BackendProvider;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** Prints the length of a vector as soon as there is a BLAS. */
@Component
public final class Length {
    interface Cblas {
        double cblas_dnrm2(int n, double[] x, int incx);
    }

    @Activate
    public Length(@Reference(target = "(name=blas)") BackendProvider provider) {
        System.out.println("length " + provider.bind(Cblas.class).cblas_dnrm2(2, new double[] {3, 4}, 1));
    }
}
