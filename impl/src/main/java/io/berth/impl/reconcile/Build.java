package io.berth.impl.reconcile;

import io.berth.api.adapter.Adapter;
import io.berth.api.op.Catalogue;
import io.berth.impl.declare.Declaration;
import io.berth.impl.declare.Isolation;
import io.berth.impl.find.Candidate;
import io.berth.impl.load.Adapters;
import io.berth.impl.probe.Verdict;
import io.berth.impl.stage.Staged;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A private copy that has passed its trial, and how it is to be run.
 *
 * @param isolation null if it runs in this process, or in its host's
 * @param catalogue what it said of itself in a child process
 * @param host the generation that a plug-in extends
 */
record Build(
        Candidate candidate,
        Staged staged,
        Verdict verdict,
        @Nullable Isolation isolation,
        Adapters.@Nullable Recognition recognition,
        @Nullable Catalogue catalogue,
        @Nullable Served host) {

    /** Stands where there was no probe, because nothing of the library will be unloaded from this process. */
    static final Verdict UNPROBED = new Verdict(false, Set.of());

    /** Returns what two generations must agree in for one to stand for the other. */
    String identity() {
        Declaration declaration = candidate.declaration();
        return staged.content() + " " + declaration.init() + " " + declaration.fini() + " " + isolation;
    }

    /** Tells whether two builds also have the same adapter and the same host. */
    boolean isLike(Build other) {
        return identity().equals(other.identity()) && adapter() == other.adapter() && host == other.host;
    }

    /** Tells whether two surveys of one content have found the same. */
    boolean seesTheSameAs(Build other) {
        return catalogue == null
                || other.catalogue == null
                || (catalogue.score() == other.catalogue.score()
                        && catalogue.devices().equals(other.catalogue.devices()));
    }

    @Nullable
    Adapter adapter() {
        return recognition == null ? null : recognition.adapter();
    }

    boolean isIsolated() {
        return host != null ? host.process() != null : isolation != null;
    }

    /** Returns what only one content can have in its process. */
    List<String> claims() {
        String family = staged.family();
        if (host == null) {
            return family == null ? List.of() : List.of(family);
        }
        return recognition == null || catalogue == null || !recognition.role().once()
                ? List.of()
                : catalogue.ops().stream()
                        .map(op -> recognition.abi() + "/" + op.name())
                        .toList();
    }

    Path library() {
        return staged.tree().root().real();
    }

    Build with(Verdict newVerdict, @Nullable Catalogue newCatalogue) {
        return new Build(candidate, staged, newVerdict, isolation, recognition, newCatalogue, host);
    }

    Build on(Staged copy, @Nullable Isolation newIsolation, @Nullable Served newHost) {
        return new Build(candidate, copy, verdict, newIsolation, recognition, catalogue, newHost);
    }
}
