/**
 * Declares the backend {@code blas}: the C interface of whichever BLAS is installed.
 *
 * <p>Each name is searched through every directory before the next is. The generic name comes first so that a
 * {@code libblas} in a prefix beats any system library, and the system's own choice of {@code libblas} is respected.
 *
 * <p>A build with 64-bit integers has the same symbols, and would read rubbish above a consumer's {@code int}. The first
 * check tells the two apart as libblastrampoline does, by a length that is 3 in its low 32 bits and negative as a whole.
 * Such a build sums nothing, and gives 0.
 */
@NullMarked
@ProvideBackend(
        name = "blas",
        library = {"blas", "cblas", "openblas", "blis"},
        symbols = {"cblas_ddot", "cblas_dgemv", "cblas_dgemm"},
        check = {
            "32-bit-integers: 'double cblas_ddot(int64_t, const double*, int64_t, const double*, int64_t)'"
                    + " -0xfffffffd [1,2,3] 1 [4,5,6] 1 => 32",
            "dgemm: 'void cblas_dgemm(int, int, int, int, int, int, double, const double*, int, const double*, int,"
                    + " double, double*, int)' 101 111 111 2 2 2 1 [1,2,3,4] 2 [5,6,7,8] 2 0 [0,0,0,0] 2"
                    + " => [19,22,43,50]"
        })
package io.berth.backend.blas;

import io.berth.api.annotation.ProvideBackend;
import org.jspecify.annotations.NullMarked;
