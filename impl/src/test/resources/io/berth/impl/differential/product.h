/* The product that every BLAS is asked for, as in Cblas.java. */
enum { ORDER = 200, ROW_MAJOR = 101, AS_IT_IS = 111 };

void cblas_dgemm(int layout, int transpose_a, int transpose_b, int m, int n, int k, double alpha, const double *a, int lda,
                 const double *b, int ldb, double beta, double *c, int ldc);

static long product(void) {
    static double a[ORDER * ORDER], square[ORDER * ORDER];
    for (int i = 0; i < ORDER * ORDER; i++) a[i] = i % 7 - 2;
    cblas_dgemm(ROW_MAJOR, AS_IT_IS, AS_IT_IS, ORDER, ORDER, ORDER, 1, a, ORDER, a, ORDER, 0, square, ORDER);
    long sum = 0;
    for (int i = 0; i < ORDER * ORDER; i++) sum += (long)square[i] * i;
    return sum;
}
