package io.berth.impl.kind;

import io.berth.impl.find.Candidate;
import io.berth.impl.support.Failure.Step;
import io.berth.impl.support.Refusal;
import java.util.Optional;

/** The other backends of a runtime, as a kind that depends on them sees them. */
public interface Peers {
    /** Returns a backend's active generation if that works, or has only lost its process. */
    Optional<Served> serving(String name);

    /** Returns the generation that serves a candidate's file, or else the one that its name alone stands for. */
    Optional<Served> predecessorOf(Candidate candidate);

    /** As {@link #serving}, but past any aliases. */
    default Optional<Served> origin(String name) {
        return serving(name).map(Served::origin);
    }

    /** Asks for a successor to a generation, unless it has one by then. This does not wait. */
    void renew(Served generation);

    static Refusal waitingFor(String parent) {
        return Step.SURVEY.absent("is a plug-in that waits for the backend " + parent, "see berth why " + parent);
    }
}
