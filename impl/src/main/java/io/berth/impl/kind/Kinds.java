package io.berth.impl.kind;

import io.berth.impl.declare.Isolation;
import io.berth.impl.find.Candidate;
import io.berth.impl.inspect.Inspection;
import io.berth.impl.load.Adapters;
import io.berth.impl.load.Recognition;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** Tells the kind of a candidate. This is the one place that lists the kinds of file. */
final class Kinds {
    /**
     * What a candidate was taken for.
     *
     * @param inspection has the refusal if it cannot be served as that kind
     */
    record Identified(
            FileKind kind, Inspection inspection, Optional<Recognition> recognition, Attempt.Context context) {}

    private Kinds() {}

    static Identified identify(Candidate candidate, Optional<Isolation> isolation, Pipeline pipeline) {
        Adapters adapters = pipeline.context().adapters();
        long version = adapters.version();
        BooleanSupplier adaptersChanged = () -> adapters.version() != version;

        FileKind library = isolation.<FileKind>map(Isolated::new).orElse(InProcess.INSTANCE);
        Inspection inspection = library.inspect(candidate, pipeline);
        Optional<Recognition> recognition = inspection.tree().libraries().stream()
                .findFirst()
                .flatMap(root -> adapters.recognise(candidate.path(), root));
        BooleanSupplier devicesChanged =
                recognition.filter(library::mayChangeDevices).isPresent()
                        ? pipeline.context().deviceSigns().changedSinceNow()
                        : () -> false;
        Identified asLibrary = new Identified(
                library,
                inspection,
                recognition,
                new Attempt.Context(List.of(), () -> adaptersChanged.getAsBoolean() || devicesChanged.getAsBoolean()));

        return PlugIn.identify(candidate, asLibrary, adaptersChanged, pipeline).orElse(asLibrary);
    }
}
