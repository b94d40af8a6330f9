package io.berth.example.consumer;

/** The part of {@code cblas.h} that this bundle calls. */
interface Cblas {
    int ROW_MAJOR = 101;
    int NO_TRANSPOSE = 111;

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

    /** Multiplies two square matrices of order n. */
    default double[] multiply(int n, double[] a, double[] b) {
        double[] product = new double[n * n];
        cblas_dgemm(ROW_MAJOR, NO_TRANSPOSE, NO_TRANSPOSE, n, n, n, 1, a, n, b, n, 0, product, n);
        return product;
    }
}
