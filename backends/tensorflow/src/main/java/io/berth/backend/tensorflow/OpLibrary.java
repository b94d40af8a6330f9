package io.berth.backend.tensorflow;

import com.google.protobuf.InvalidProtocolBufferException;
import io.berth.api.BackendException;
import io.berth.api.OpException;
import io.berth.api.adapter.Kernel;
import io.berth.api.adapter.LoadedLibrary;
import io.berth.api.adapter.Request;
import io.berth.api.adapter.Session;
import io.berth.api.op.Catalogue;
import io.berth.api.op.OpSpec;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.tensorflow.proto.KernelDef;
import org.tensorflow.proto.KernelList;

/** The ops of one op library. They run in their parent's context, so handles pass between the two. */
final class OpLibrary implements Session {
    private final EagerSession parent;
    private final Catalogue catalogue;

    private OpLibrary(EagerSession parent, Catalogue catalogue) {
        this.parent = parent;
        this.catalogue = catalogue;
    }

    /**
     * Has TensorFlow load a library. It skips a second definition of an op without a word but keeps the kernels, and the
     * op then fails for everyone. So the survey refuses a library that adds kernels for ops that are not its own.
     */
    static OpLibrary load(LoadedLibrary library, EagerSession parent) {
        // Two that loaded at once would each count the other's kernels.
        synchronized (parent) {
            return loadAlone(library, parent);
        }
    }

    private static OpLibrary loadAlone(LoadedLibrary library, EagerSession parent) {
        CApi c = parent.api();
        Map<String, Long> before = countKernels(c);
        List<OpSpec> ops = OpSpecs.decode(register(c, library));
        List<String> names = ops.stream().map(OpSpec::name).toList();
        AddedOps.add(parent.version(), names);
        List<String> foreign = countKernels(c).entrySet().stream()
                .filter(now -> !names.contains(now.getKey()) && now.getValue() > before.getOrDefault(now.getKey(), 0L))
                .map(Map.Entry::getKey)
                .sorted()
                .toList();
        if (!foreign.isEmpty()) {
            throw new BackendException("has kernels for " + String.join(", ", foreign)
                    + ", which TensorFlow has already or the library does not define. An op cannot be registered"
                    + " twice: give it another name");
        }
        if (ops.isEmpty()) {
            throw new BackendException("adds no op to TensorFlow: those that it defines exist already");
        }

        return new OpLibrary(
                parent, new Catalogue(library.name(), TensorFlowAdapter.NAME, "", 0, List.of(EagerSession.CPU), ops));
    }

    /** Returns the library's {@code OpList}. TensorFlow remembers it by the path, and gives it again when asked again. */
    private static byte[] register(CApi c, LoadedLibrary library) {
        try (Status status = new Status(c, "TF_LoadLibrary")) {
            long handle = status.require(c.TF_LoadLibrary(library.path().toString(), status.address()));
            try {
                return c.TF_GetOpList(handle).toBytes();
            } finally {
                c.TF_DeleteLibraryHandle(handle);
            }
        } catch (OpException e) {
            throw new BackendException("was refused by TensorFlow: " + e.getMessage(), e);
        }
    }

    /** Leaves out the kernels of XLA, which registers them whenever it is first used. */
    private static Map<String, Long> countKernels(CApi c) {
        try (Status status = new Status(c, "TF_GetAllRegisteredKernels")) {
            var kernels = c.TF_GetAllRegisteredKernels(status.address());
            status.check();
            return KernelList.parseFrom(c.take(kernels)).getKernelList().stream()
                    .filter(kernel -> !kernel.getDeviceType().startsWith("XLA"))
                    .collect(Collectors.groupingBy(KernelDef::getOp, Collectors.counting()));
        } catch (InvalidProtocolBufferException e) {
            throw new BackendException("has a parent whose list of kernels does not decode: " + e.getMessage(), e);
        }
    }

    @Override
    public Catalogue catalogue() {
        return catalogue;
    }

    @Override
    public Kernel prepare(Request request) {
        return parent.prepare(request);
    }

    /** TensorFlow cannot unload it. */
    @Override
    public void close() {}
}
