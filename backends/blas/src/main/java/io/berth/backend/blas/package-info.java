/**
 * Declares the backend {@code blas}: the C interface of whichever BLAS is installed.
 *
 * <p>Each name is searched through every directory before the next is. The generic name comes first so that a
 * {@code libblas} in a prefix beats any system library, and the system's own choice of {@code libblas} is respected.
 */
@NullMarked
@ProvideBackend(
        name = "blas",
        library = {"blas", "cblas", "openblas", "blis"},
        symbols = {"cblas_ddot", "cblas_dgemv", "cblas_dgemm"})
package io.berth.backend.blas;

import io.berth.api.annotation.ProvideBackend;
import org.jspecify.annotations.NullMarked;
