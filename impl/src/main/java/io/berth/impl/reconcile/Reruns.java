package io.berth.impl.reconcile;

import io.berth.api.BackendException;
import io.berth.impl.declare.Isolation;
import io.berth.impl.find.Candidate;
import io.berth.impl.stage.Staged;
import io.berth.impl.stage.Stager;
import io.berth.impl.support.Failure.Step;
import io.berth.impl.support.Refusal;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** New generations of content that has served before, which need no trial. */
record Reruns(String name, Succession succession, Assembly assembly) {
    /** Serves the active content again, as after a crash. */
    void renew() throws Refusal, InterruptedException {
        Served active = succession.active();
        if (active == null || active.target() != null) {
            throw new BackendException(name + " has no generation of its own to renew");
        }
        Build build = active.build();
        // A new process can take the same files, and so starts sooner.
        if (build.host() == null && build.isIsolated() && build.staged().exists()) {
            succession.serve(build, assembly, () -> true);
        } else {
            serveCopy(build, build.isolation());
        }
    }

    /** Serves the previous content, as the declarations now ask. There is then nothing further back. */
    void rollBack(@Nullable Candidate current, @Nullable Isolation isolation) throws Refusal, InterruptedException {
        Build previous = succession.previous();
        if (previous == null || current == null) {
            throw new BackendException(name + " has no previous generation to roll back to");
        }
        previous.staged().requireChecksum(current.declaration().sha256());
        String left = Objects.requireNonNull(succession.active()).build().identity();
        // What has only run isolated was never probed for this process.
        serveCopy(previous, isolation != null && previous.host() == null ? isolation : previous.isolation());
        succession.noteRollbackFrom(left);
    }

    private void serveCopy(Build build, @Nullable Isolation isolation) throws Refusal, InterruptedException {
        Served host = build.host() == null
                ? null
                : assembly.surroundings().peers().host(build.host().name());
        if (build.host() != null
                && (host == null
                        || host.build().adapter() != build.adapter()
                        || (host.process() == null && build.isIsolated()))) {
            throw Step.SURVEY.absent("is a plug-in whose host has changed", "run berth:reload " + name);
        }
        Staged copy = Stager.restage(
                name, build.staged(), host == null ? null : host.build().staged(), assembly.cache());
        boolean taken = false;
        try {
            succession.serve(build.on(copy, isolation, host), assembly, () -> true);
            taken = true;
        } catch (CancellationException hostHasMovedOn) {
            throw Step.SURVEY.absent("is a plug-in whose host is being swapped", "try again");
        } finally {
            if (!taken) {
                copy.release();
            }
        }
    }
}
