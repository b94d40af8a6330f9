package io.berth.impl.osgi;

import io.berth.api.BackendUnavailableException;
import io.berth.api.adapter.LibraryFile;
import io.berth.api.client.ClientRuntime;
import io.berth.api.client.Pin;
import io.berth.impl.kind.Served;
import io.berth.impl.load.InspectedFile;
import io.berth.impl.reconcile.Reconciler;
import io.berth.impl.serve.GenerationPin;
import io.berth.impl.support.Deadline;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The runtime as the linker of clients sees it. */
record LinkerView(Core core) implements ClientRuntime {
    /** A class is being defined meanwhile, and a stalled prefix must not hold that up for long. */
    private static final Duration SCAN_LIMIT = Duration.ofSeconds(5);

    private static final Duration SWAP_LIMIT = Duration.ofSeconds(30);

    @Override
    public List<String> backendsOf(String client) throws InterruptedException {
        core.reconciler().awaitSettled(name -> false, Deadline.in(SCAN_LIMIT));
        return core.clients().backendsOf(client);
    }

    /** A generation is superseded a moment before its successor can be seen. */
    @Override
    public Pin pin(String backend) {
        Reconciler reconciler = core.reconciler();
        for (Deadline limit = Deadline.in(SWAP_LIMIT); !limit.hasPassed(); ) {
            long passes = reconciler.decisions().passes();
            Served active = reconciler
                    .slots()
                    .origin(backend)
                    .orElseThrow(() -> new BackendUnavailableException("backend " + backend + " is not active"));
            Optional<Pin> pin =
                    GenerationPin.on(active.generation(), active.build().copy());
            if (pin.isPresent()) {
                return pin.get();
            }
            try {
                reconciler.decisions().awaitPassAfter(passes, limit);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new BackendUnavailableException("interrupted while waiting for backend " + backend, e);
            }
        }
        throw new BackendUnavailableException("backend " + backend + " has not finished its swap");
    }

    @Override
    public Optional<LibraryFile> inspect(Path file) {
        return InspectedFile.read(file);
    }
}
