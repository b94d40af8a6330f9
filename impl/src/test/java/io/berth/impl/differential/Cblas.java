package io.berth.impl.differential;

import java.util.stream.IntStream;

/** The product that every BLAS is asked for, as in {@code product.h}. */
interface Cblas {
    /** Large enough to be shared between threads. */
    int ORDER = 200;

    int ROW_MAJOR = 101;
    int AS_IT_IS = 111;

    void cblas_dgemm(
            int layout,
            int transposeA,
            int transposeB,
            int m,
            int n,
            int k,
            double alpha,
            double[] a,
            int lda,
            double[] b,
            int ldb,
            double beta,
            double[] c,
            int ldc);

    /** Squares a matrix of small integers, which is exact in any order of summation, and returns a checksum. */
    default long product() {
        double[] a =
                IntStream.range(0, ORDER * ORDER).mapToDouble(i -> i % 7 - 2).toArray();
        double[] square = new double[a.length];
        cblas_dgemm(ROW_MAJOR, AS_IT_IS, AS_IT_IS, ORDER, ORDER, ORDER, 1, a, ORDER, a, ORDER, 0, square, ORDER);
        return IntStream.range(0, a.length)
                .mapToLong(i -> (long) (square[i] * i))
                .sum();
    }
}
