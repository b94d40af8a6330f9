package io.berth.impl.kind;

import io.berth.impl.support.Failure.Step;
import io.berth.impl.support.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Keeps some generations from retiring until it is closed. */
record Holds(List<Runnable> releases) implements AutoCloseable {
    /** Holds all of them, or refuses because one has been superseded. */
    static Holds on(List<Served> generations) throws Refusal {
        Holds holds = new Holds(new ArrayList<>(generations.size()));
        for (Served each : generations) {
            Optional<Runnable> release = each.generation().hold();
            if (release.isEmpty()) {
                holds.close();
                throw Step.SURVEY.absent(
                        "waits for the backend " + each.name() + ", which is being swapped or restarted", "try again");
            }
            holds.releases.add(release.get());
        }
        return holds;
    }

    @Override
    public void close() {
        releases.forEach(Runnable::run);
    }
}
