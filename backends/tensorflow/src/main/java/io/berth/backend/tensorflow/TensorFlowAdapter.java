package io.berth.backend.tensorflow;

import io.berth.api.BackendException;
import io.berth.api.adapter.Adapter;
import io.berth.api.adapter.LibraryFile;
import io.berth.api.adapter.LoadedLibrary;
import io.berth.api.adapter.Role;
import io.berth.api.adapter.Session;
import java.util.Optional;

/** Recognises TensorFlow and its op libraries. Both fill registries that a process has once and never empties. */
final class TensorFlowAdapter implements Adapter {
    static final String NAME = "tensorflow";

    @Override
    public String abi() {
        return NAME;
    }

    @Override
    public Optional<Role> recognise(LibraryFile file) {
        if (isTensorFlow(file)) {
            return Optional.of(new Role(null, true));
        }
        return file.imports().stream().anyMatch(TensorFlowAdapter::definesOps)
                ? Optional.of(new Role(NAME, true))
                : Optional.empty();
    }

    @Override
    public Session open(LoadedLibrary library) {
        if (isTensorFlow(library.file())) {
            return new EagerSession(library);
        }
        if (library.host().orElse(null) instanceof EagerSession parent) {
            return OpLibrary.load(library, parent);
        }
        throw new BackendException("is an op library, and its parent is not TensorFlow; correct the key 'host'");
    }

    private static boolean isTensorFlow(LibraryFile file) {
        return file.exports("TF_GetAllOpList") && file.exports("TFE_Execute");
    }

    /** Tells the C API's registration, and that of the C++ macro {@code REGISTER_OP}, from a mere use of TensorFlow. */
    private static boolean definesOps(String imported) {
        return imported.equals("TF_RegisterOpDefinition") || imported.startsWith("_ZN10tensorflow11register_op");
    }
}
