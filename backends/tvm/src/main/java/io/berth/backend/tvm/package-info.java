/**
 * Declares the backend {@code tvm}, and adapts the C API of TVM's runtime and its compiled modules.
 *
 * <p>It gets a process of its own, since a compiled function may overrun a tensor that is too small for it.
 */
@NullMarked
@ProvideBackend(
        name = TvmAdapter.NAME,
        library = {"tvm_runtime", "tvm"},
        variables = "TVM_LIBRARY_PATH",
        optional = true,
        load = "lazy",
        isolation = "process",
        check = "runtime.RuntimeEnabled cpu => [true]")
package io.berth.backend.tvm;

import io.berth.api.annotation.ProvideBackend;
import org.jspecify.annotations.NullMarked;
