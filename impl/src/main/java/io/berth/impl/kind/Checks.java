package io.berth.impl.kind;

import io.berth.api.op.Catalogue;
import io.berth.impl.declare.Check;
import io.berth.impl.declare.Declaration;
import io.berth.impl.declare.Isolation;
import io.berth.impl.load.Recognition;
import io.berth.impl.probe.Prober;
import io.berth.impl.stage.NativeParts;
import io.berth.impl.stage.Notes;
import io.berth.impl.support.Failure.Step;
import io.berth.impl.support.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Holds a build to the checks of its declaration. A pass is kept on disk, as a probe's is, and a failure is not. */
record Checks(Pipeline pipeline, Prober prober, BooleanSupplier wanted) {
    /** Changes whenever a pass would mean something else. */
    private static final String FORMAT = "checks 1";

    /** Returns if the build has passed, now or earlier. The caller holds its dependencies. */
    void require(Build build) throws Refusal, InterruptedException {
        if (checksOf(build).isEmpty()) {
            return;
        }
        Optional<String> whyNot = NativeParts.whyNoHost();
        if (whyNot.isPresent()) {
            pipeline.context()
                    .log()
                    .info(build.declaration().name() + ": the checks of "
                            + build.candidate().path() + " are not run, because " + whyNot.get());
            return;
        }
        String key = keyOf(build);
        boolean lasting = !hasAccelerator(build.catalogue());
        if (lasting && Notes.CHECKS.find(pipeline.cache(), key).isPresent()) {
            return;
        }
        CheckRun.passOrRefuse(build, pipeline, wanted);
        // If the calls have opened modules, the answers rest on files that the next start will not know beforehand.
        if (lasting && key.equals(keyOf(build))) {
            Notes.CHECKS.store(pipeline.cache(), key, List.of("passed"));
        }
    }

    /** Judges a build with the content that is active. If that is the active file itself, a failure ends its service. */
    void requireOfActive(Build build, Served active) throws Refusal, InterruptedException {
        if (checksOf(build).equals(checksOf(active.build()))) {
            return;
        }
        try {
            // A library that is not surveyed again has the devices that it had.
            require(build.catalogue() == null ? build.describedBy(active.build().catalogue()) : build);
        } catch (Refusal refusal) {
            if (refusal.failure().step() == Step.CHECK
                    && build.candidate()
                            .path()
                            .equals(active.build().candidate().path())) {
                active.markFailed(refusal);
            }
            throw refusal;
        }
    }

    private static List<Check> checksOf(Build build) {
        return build.declaration().get(Declaration.CHECKS);
    }

    /** A driver or a device can change the answers while every file stays the same. */
    private static boolean hasAccelerator(@Nullable Catalogue catalogue) {
        return catalogue != null
                && catalogue.devices().stream()
                        .anyMatch(device -> !device.type().equals("cpu"));
    }

    private String keyOf(Build build) {
        List<String> circumstances = new ArrayList<>(List.of(
                FORMAT,
                build.staged().contentNow(),
                build.declaration().fixedForAGeneration().toString(),
                build.recognition().map(Recognition::abi).orElse(""),
                build.kind().isolation().orElse(Isolation.DEFAULT).toString()));
        build.kind().dependencies().forEach(parent -> circumstances.add(parent.identity()));
        checksOf(build).forEach(check -> circumstances.add(check.text()));
        return prober.key(build.staged(), circumstances);
    }
}
