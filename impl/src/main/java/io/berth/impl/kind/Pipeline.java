package io.berth.impl.kind;

import io.berth.api.op.Catalogue;
import io.berth.impl.declare.Isolation;
import io.berth.impl.declare.Settings;
import io.berth.impl.find.Candidate;
import io.berth.impl.inspect.Inspection;
import io.berth.impl.inspect.Tree;
import io.berth.impl.load.isolated.HostProcess;
import io.berth.impl.os.Cache;
import io.berth.impl.probe.ChildPermit;
import io.berth.impl.serve.Code;
import io.berth.impl.serve.Loss;
import io.berth.impl.stage.Staged;
import io.berth.impl.stage.Stager;
import io.berth.impl.support.Cancellation;
import io.berth.impl.support.Failure;
import io.berth.impl.support.Failure.Step;
import io.berth.impl.support.Refusal;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The steps that kinds have in common, under the settings of one moment. */
public record Pipeline(RuntimeContext context, Settings settings, Cache cache) {
    /** Takes the isolation of the process that it will run in, and the libraries that its parent has loaded there. */
    Inspection inspect(Candidate candidate, Optional<Isolation> isolation, Tree loaded) {
        List<Path> libraryPath = isolation.map(Isolation::libraryPath).orElse(List.of());
        return Inspection.of(candidate, context.machine(), settings, libraryPath, loaded);
    }

    Staged restage(Build build, @Nullable Staged parent) throws Refusal {
        return Stager.restage(build.declaration().name(), build.staged(), parent, cache);
    }

    HostProcess newHost(String name, Optional<Isolation> isolation, Consumer<String> output, BooleanSupplier wanted) {
        HostProcess.Supplies supplies = new HostProcess.Supplies(
                context.sharedHeap(), context.linker().memory(), cache, settings.get(Settings.PROBE_TIMEOUT));
        return new HostProcess(name, isolation.orElse(null), supplies, output, wanted);
    }

    /**
     * Takes a build through its whole life in a throw-away process, after its dependencies, which the caller holds.
     *
     * @return what it says of itself there, if it has an adapter
     * @throws java.util.concurrent.CancellationException when the answer is no longer wanted
     */
    @Nullable
    Catalogue survey(Build build, BooleanSupplier wanted) throws Refusal, InterruptedException {
        HostProcess process = newHost(build.declaration().name(), build.kind().isolation(), line -> {}, wanted);
        Placement placement = new Placement.InHost(process);
        List<Code> dependencies = build.kind().dependencies().stream()
                .map(each -> each.build().kind().open(each.build(), new Kind.Opening(this, 0, placement, List.of())))
                .toList();
        Code code = build.kind().open(build, new Kind.Opening(this, 0, placement, dependencies));
        try (ChildPermit permit = ChildPermit.await(wanted)) {
            process.awaitUp();
            permit.childIsUp();
            code.load();
            process.requireFaultHandlersKept();
        } catch (Refusal refusal) {
            Cancellation.unless(wanted);
            throw refusal;
        } finally {
            code.retire();
            dependencies.forEach(Code::retire);
            process.end();
        }
        Cancellation.unless(wanted);
        Loss loss = process.lossSignal().loss();
        if (loss != null) {
            Failure failure = loss.refusal().failure();
            throw Step.SURVEY.unloadable(
                    failure.cause() + " while closing in a child process", failure.output(), failure.advice());
        }
        return code.catalogue();
    }
}
