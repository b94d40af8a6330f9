package io.berth.impl.kind;

import io.berth.impl.declare.Isolation;
import io.berth.impl.inspect.Sharing;
import io.berth.impl.load.Copy;
import io.berth.impl.load.RuntimeOpens;
import io.berth.impl.probe.Verdict;
import io.berth.impl.stage.Staged;
import io.berth.impl.support.Failure;
import io.berth.impl.support.Failure.Step;
import io.berth.impl.support.Refusal;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** A library in the container's own process. It must get along with the JVM, and with its own earlier generations. */
enum InProcess implements FileKind {
    INSTANCE;

    private static final String WAITS = "is an upgrade that waits for a restart or for isolation=process: ";
    private static final String OR_ISOLATE = "restart the JVM, or declare it with isolation = process";

    @Override
    public Optional<Isolation> isolation() {
        return Optional.empty();
    }

    @Override
    public String identity() {
        return "in this process";
    }

    @Override
    public Placement place(String name, Pipeline pipeline, BooleanSupplier wanted) {
        return Placement.THIS_PROCESS;
    }

    @Override
    public Build vet(Build build, Trial trial) throws Refusal, InterruptedException {
        Optional<Copy.Conflict> conflict = copyOf(build, Placement.THIS_PROCESS).conflict();
        if (conflict.isPresent()) {
            throw conflict.get().refusal();
        }
        // A library that loads only once never meets another generation.
        Optional<Served> last = trial.earlier()
                .lastInThisProcess()
                .filter(served ->
                        build.staged().family() == null && served.code().isLoaded());
        if (last.isPresent()) {
            requireNothingOpenedAtRunTime(build.staged(), last.get().build().staged());
        }
        Verdict verdict = trial.probe(build, null);
        if (last.isPresent() && last.get().dependencies().isEmpty()) {
            requireLoadsBeside(build, last.get().build(), trial);
        }
        return trial.surveyIfAdapted(build.with(verdict));
    }

    private static void requireNothingOpenedAtRunTime(Staged next, Staged loaded) throws Refusal {
        Optional<String> opened =
                loaded.content().equals(next.content()) ? Optional.empty() : RuntimeOpens.inItsPrefix(loaded);
        if (opened.isPresent()) {
            throw Step.SWAP.held(
                    WAITS + "the loaded version seems to have opened " + opened.get()
                            + " by itself, and the new one would get that old copy",
                    OR_ISOLATE + ", or link the library to that file so that both are swapped");
        }
    }

    /** Generations meet only in what they share. One that registers itself there may abort if it finds its name taken. */
    private static void requireLoadsBeside(Build build, Build last, Trial trial) throws Refusal, InterruptedException {
        if (build.staged().tree().libraries().stream().noneMatch(library -> library.sharing() == Sharing.COMMON)) {
            return;
        }
        // Once the last one's copy has gone, a twin of the new one is the nearest thing.
        Build first = last.staged().exists() && last.staged().tryRetain()
                ? last
                : build.on(INSTANCE, trial.pipeline().restage(build, null));
        try {
            trial.probe(build, first);
        } catch (Refusal refusal) {
            Failure failure = refusal.failure();
            String cause = WAITS + "it loads alone, but beside the loaded version it " + failure.cause();
            throw new Refusal(new Failure(Step.PROBE, Failure.Kind.HELD, cause, failure.output(), OR_ISOLATE))
                    .until(refusal::isLifted);
        } finally {
            first.staged().release();
        }
    }

    /** The earlier copy may still be mapped, so the new generation needs a copy of it. */
    @Override
    public Build again(Build build, Optional<Isolation> asked, Pipeline pipeline) throws Refusal {
        return build.on(asked.<FileKind>map(Isolated::new).orElse(this), pipeline.restage(build, null));
    }
}
