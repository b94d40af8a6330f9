package io.berth.impl.kind;

import io.berth.api.op.Catalogue;
import io.berth.impl.declare.Isolation;
import io.berth.impl.load.isolated.HostProcess;
import io.berth.impl.probe.ChildPermit;
import io.berth.impl.serve.Code;
import io.berth.impl.serve.Loss;
import io.berth.impl.support.Cancellation;
import io.berth.impl.support.Failure;
import io.berth.impl.support.Failure.Step;
import io.berth.impl.support.Refusal;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * What a build has shown in its whole life in a throw-away host.
 *
 * @param catalogue what it said of itself, if it has an adapter
 * @param changedSignals those whose handlers it has changed
 */
record Survey(@Nullable Catalogue catalogue, List<Integer> changedSignals) {
    /** As long as a probe watches the threads that a library starts. */
    private static final Duration THREAD_TRIAL = Duration.ofMillis(200);

    /**
     * Loads a build after its dependencies, which the caller holds.
     *
     * @param strict whether it must also live through what a probe asks: a short wait, and its destructors
     * @throws java.util.concurrent.CancellationException when the answer is no longer wanted
     */
    static Survey of(Build build, boolean strict, Pipeline pipeline, BooleanSupplier wanted)
            throws Refusal, InterruptedException {
        Isolation isolation = build.kind().isolation().orElse(Isolation.DEFAULT);
        TrialHost host = TrialHost.of(build, isolation, Optional.empty(), pipeline, wanted);
        HostProcess process = host.process();
        Code code = host.code();
        List<Integer> changedSignals;
        Optional<Refusal> badExit;
        try (ChildPermit permit = ChildPermit.await(wanted)) {
            permit.childIsUp();
            code.load();
            process.watchFor(strict ? THREAD_TRIAL : Duration.ZERO);
            changedSignals = process.changedSignals();
        } catch (Refusal refusal) {
            Cancellation.unless(wanted);
            throw refusal;
        } finally {
            badExit = host.end();
        }
        Cancellation.unless(wanted);
        Optional<Refusal> lost =
                Optional.ofNullable(process.lossSignal().loss()).map(Loss::refusal);
        if (lost.isPresent() || (strict && badExit.isPresent())) {
            Failure failure = lost.orElseGet(badExit::orElseThrow).failure();
            throw Step.SURVEY.unloadable(
                    failure.cause() + " while closing in a child process", failure.output(), failure.advice());
        }
        return new Survey(code.catalogue(), changedSignals);
    }
}
