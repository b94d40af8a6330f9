package io.berth.impl.kind;

import io.berth.impl.declare.Isolation;
import io.berth.impl.support.Log;
import io.berth.impl.support.Refusal;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** A library in a host process of its own. */
record Isolated(Isolation setUp) implements FileKind {
    @Override
    public Optional<Isolation> isolation() {
        return Optional.of(setUp);
    }

    @Override
    public String identity() {
        return setUp.toString();
    }

    @Override
    public Placement place(String name, Pipeline pipeline, BooleanSupplier wanted) {
        Log log = pipeline.context().log();
        return new Placement.InHost(pipeline.newHost(name, isolation(), line -> log.info(name + ": " + line), wanted));
    }

    /** Loading it in its own process is test enough, unless that happens only at its first use. */
    @Override
    public Build vet(Build build, Trial trial) throws Refusal, InterruptedException {
        return build.declaration().isLazy() ? trial.survey(build) : trial.surveyIfAdapted(build);
    }

    /** It stays isolated, since it was never probed for this process. A new process can take the same files, and so starts sooner. */
    @Override
    public Build again(Build build, Optional<Isolation> asked, Pipeline pipeline) throws Refusal {
        Isolated kind = new Isolated(asked.orElse(setUp));
        if (!build.staged().exists()) {
            return build.on(kind, pipeline.restage(build, null));
        }
        Build same = build.on(kind, build.staged());
        same.staged().retain();
        return same;
    }
}
