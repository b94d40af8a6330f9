/**
 * Declares the backend {@code cpu}: the standard ops in portable C, carried in the bundle. It is optional because the
 * bundle has a library only for the platform that built it.
 */
@NullMarked
@ProvideBackend(
        name = "cpu",
        library = "berth_cpu",
        symbols = "berth_backend",
        optional = true,
        check = {
            "matmul float32:[[1,2,3],[4,5,6]] float32:[[7,8],[9,10],[11,12]] => [[58,64],[139,154]]",
            "softmax float64:[0,1] => [0.2689414213699951,0.7310585786300049]"
        })
package io.berth.backend.cpu;

import io.berth.api.annotation.ProvideBackend;
import org.jspecify.annotations.NullMarked;
