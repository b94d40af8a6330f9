package io.berth.impl.kind;

import io.berth.api.BackendException;
import io.berth.api.MissingSymbolException;
import io.berth.api.client.ClientLinker;
import io.berth.impl.support.Failure.Step;
import io.berth.impl.support.Refusal;
import java.util.Optional;

/** Asks the linker whether a build suits each client of its backend. */
record ClientVetting(Pipeline pipeline) {
    void require(Build build, Optional<Served> active) throws Refusal, InterruptedException {
        Optional<ClientLinker> linker = pipeline.context().clients().linker();
        if (linker.isEmpty() || build.kind().isolation().isPresent()) {
            return;
        }
        for (String client :
                pipeline.context().clients().of(build.declaration().name()).bundles()) {
            try {
                linker.get()
                        .vet(
                                build.declaration().name(),
                                client,
                                build.copy(),
                                active.filter(Served::works)
                                        .map(served -> served.build().copy()));
            } catch (BackendException e) {
                throw (e instanceof MissingSymbolException ? Step.SWAP : Step.PROBE)
                        .unsuitable(
                                String.valueOf(e.getMessage()),
                                "install the build that goes with " + client + ", or update that bundle");
            }
        }
    }

    /** Content that is rolled back to may have served before its clients were there. */
    Build requireOfEarlier(Build build) throws Refusal {
        boolean passed = false;
        try {
            require(build, Optional.empty());
            passed = true;
            return build;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Step.PROBE.held("was interrupted while it was tried for its clients", "try again");
        } finally {
            if (!passed) {
                build.staged().release();
            }
        }
    }

    /** A client may have been installed or updated since this content became active. */
    void requireOfActive(Build build, Served active) throws Refusal, InterruptedException {
        try {
            require(build, Optional.empty());
        } catch (Refusal refusal) {
            active.markFailed(refusal);
            throw refusal;
        }
    }
}
