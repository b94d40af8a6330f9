package io.berth.backend.tvm;

import io.berth.api.BackendException;
import io.berth.api.adapter.Adapter;
import io.berth.api.adapter.LibraryFile;
import io.berth.api.adapter.LoadedLibrary;
import io.berth.api.adapter.Role;
import io.berth.api.adapter.Session;
import java.util.List;
import java.util.Optional;

/** Recognises TVM's runtime and the modules that TVM compiles. */
final class TvmAdapter implements Adapter {
    static final String NAME = "tvm";

    /** What TVM's code generators put in a module for the runtime to read or fill in. */
    private static final List<String> MODULE_SYMBOLS =
            List.of("__tvm_module_ctx", "__tvm_main__", "__tvm_dev_mblob", "__TVMAPISetLastError");

    @Override
    public String abi() {
        return NAME;
    }

    @Override
    public Optional<Role> recognise(LibraryFile file) {
        if (isRuntime(file)) {
            return Optional.of(Role.BACKEND);
        }
        return MODULE_SYMBOLS.stream().anyMatch(file::exports) ? Optional.of(new Role(NAME, false)) : Optional.empty();
    }

    @Override
    public Session open(LoadedLibrary library) {
        if (isRuntime(library.file())) {
            return new RuntimeSession(library);
        }
        if (library.host().orElse(null) instanceof RuntimeSession parent) {
            return new ModuleSession(library, parent);
        }
        throw new BackendException("is a TVM module, and its parent is not TVM's runtime; correct the key 'host'");
    }

    private static boolean isRuntime(LibraryFile file) {
        return file.exports("TVMFuncCall") && file.exports("TVMFuncListGlobalNames");
    }
}
