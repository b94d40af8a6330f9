package com.example.program;

import io.berth.embedded.Berth;
import java.util.Map;

/** Prints a dot product, from a program that knows nothing of OSGi. */
public final class Main {
    interface Cblas {
        double cblas_ddot(int n, double[] x, int incx, double[] y, int incy);
    }

    public static void main(String[] args) throws InterruptedException {
        try (Berth berth = Berth.builder().declare("blas", Map.of()).start()) {
            Cblas blas = berth.backend("blas").bind(Cblas.class);
            System.out.println(blas.cblas_ddot(3, new double[] {1, 2, 3}, 1, new double[] {4, 5, 6}, 1));
        }
    }
}
