/**
 * Declares the backend {@code cuda}: the standard ops on NVIDIA GPUs. The bundle carries it if {@code nvcc} was there
 * when it was built.
 *
 * <p>It is never unmapped, since the driver holds pointers into the CUDA runtime that is linked into it.
 */
@NullMarked
@ProvideBackend(
        name = "cuda",
        library = "berth_cuda",
        symbols = "berth_backend",
        optional = true,
        load = "lazy",
        unload = "never",
        check = "matmul float32:[[1,2,3],[4,5,6]] float32:[[7,8],[9,10],[11,12]] => [[58,64],[139,154]]")
package io.berth.backend.cuda;

import io.berth.api.annotation.ProvideBackend;
import org.jspecify.annotations.NullMarked;
