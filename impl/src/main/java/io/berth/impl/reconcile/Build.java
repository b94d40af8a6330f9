package io.berth.impl.reconcile;

import io.berth.impl.declare.Declaration;
import io.berth.impl.find.Candidate;
import io.berth.impl.probe.Verdict;
import io.berth.impl.stage.Staged;
import java.nio.file.Path;

/** A private copy that has passed its probe. */
record Build(Candidate candidate, Staged staged, Verdict verdict) {
    /** Returns what two generations must agree in for one to stand for the other. */
    static String identity(Staged staged, Declaration declaration) {
        return staged.content() + " " + declaration.init() + " " + declaration.fini();
    }

    String identity() {
        return identity(staged, candidate.declaration());
    }

    Path library() {
        return staged.tree().root().real();
    }
}
