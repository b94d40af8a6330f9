/* Asks what Fftw.java asks. */
#include <fftw3.h>
#include <math.h>
#include <stdio.h>

enum { SIZE = 16384 };

int main(void) {
    static double in[SIZE], out[SIZE + 2];
    fftw_init_threads();
    fftw_plan_with_nthreads(2);
    fftw_plan plan = fftw_plan_dft_r2c_1d(SIZE, in, (fftw_complex *)out, FFTW_ESTIMATE);
    for (int i = 0; i < SIZE; i++) in[i] = i % 13;
    fftw_execute(plan);
    printf("%d\n", fftw_planner_nthreads());
    for (int i = 0; i < 6; i++) printf("%ld\n", lround(1000 * out[i]));
}
