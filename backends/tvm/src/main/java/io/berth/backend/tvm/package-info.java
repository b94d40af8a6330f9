/** Declares the backend {@code tvm}, and adapts the C API of TVM's runtime and its compiled modules. */
@NullMarked
@ProvideBackend(
        name = TvmAdapter.NAME,
        library = {"tvm_runtime", "tvm"},
        symbols = {"TVMFuncCall", "TVMFuncListGlobalNames"},
        variables = "TVM_LIBRARY_PATH",
        optional = true,
        load = "lazy")
package io.berth.backend.tvm;

import io.berth.api.annotation.ProvideBackend;
import org.jspecify.annotations.NullMarked;
