package io.berth.impl.kind;

import io.berth.impl.load.Copy;
import io.berth.impl.load.NativeCode;
import io.berth.impl.load.isolated.HostProcess;
import io.berth.impl.load.isolated.RemoteCode;
import io.berth.impl.serve.Code;
import java.util.Map;
import java.util.Optional;

/** The process that a generation's code runs in. */
public interface Placement {
    /** The container's own process. Its register is the system properties, which outlive a refresh of this bundle. */
    Placement THIS_PROCESS = new Placement() {
        @Override
        public Code load(Copy copy, Build build, Pipeline pipeline) {
            return new NativeCode(copy, build.declaration(), build.verdict(), pipeline.forThisProcess());
        }

        @Override
        public Map<Object, Object> register() {
            return System.getProperties();
        }

        @Override
        public Optional<HostProcess> host() {
            return Optional.empty();
        }
    };

    /** A host process. */
    record InHost(HostProcess process) implements Placement {
        @Override
        public Code load(Copy copy, Build build, Pipeline pipeline) {
            return new RemoteCode(
                    process, copy, build.declaration(), pipeline.context().rescan());
        }

        @Override
        public Map<Object, Object> register() {
            return process.loadedOnce();
        }

        @Override
        public Optional<HostProcess> host() {
            return Optional.of(process);
        }
    }

    /** Returns code that will load the copy there when it is asked to. */
    Code load(Copy copy, Build build, Pipeline pipeline);

    /** Returns that process's record of what it can load only once. */
    Map<Object, Object> register();

    Optional<HostProcess> host();
}
