package io.berth.impl.status;

import io.berth.impl.kind.Served;
import io.berth.impl.support.Failure;
import io.berth.impl.support.Log;
import io.berth.impl.support.Text;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Writes one backend's events to the log, a line for each that an operator should hear of. */
record EventLog(String name, Log log) {
    void write(Event.Change change) {
        if (change instanceof Event.Activated activated) {
            Served next = activated.generation();
            String what = next.target()
                    .filter(target -> !target.name().equals(next.name()))
                    .map(Served::name)
                    .orElse(next.build().library().toString());
            write(false, (activated.swap() ? "swapped to " : "serving ") + what + " as " + label(next));
            move(activated).ifPresent(line -> write(false, line));
        } else if (change instanceof Event.Withdrawn withdrawn) {
            write(false, "withdrawn, because " + withdrawn.because());
        } else if (change instanceof Event.Retired end && end.outcome().keptBecause() != null) {
            write(
                    false,
                    "a retired copy of " + end.generation().build().library() + " stays mapped, because "
                            + end.outcome().keptBecause());
        } else if (change instanceof Event.Retired end && end.outcome().badExit() != null) {
            Failure exit = end.outcome().badExit();
            write(
                    true,
                    "at its end, the process of " + label(end.generation()) + " " + exit.cause()
                            + (exit.output() == null ? "" : "; its last output: " + exit.output()));
        } else if (change instanceof Event.Crashed crash
                && crash.generation().ownHost().isPresent()) {
            String output = crash.draining() ? null : crash.failure().output();
            write(
                    true,
                    "the process of " + (crash.draining() ? "the draining " : "") + label(crash.generation()) + " "
                            + crash.failure().cause() + (output == null ? "" : "; its last output: " + output));
        } else if (change instanceof Event.RecoveryFailed failed) {
            write(
                    true,
                    (failed.fallBack() ? "the previous generation " : "its new process ")
                            + failed.failure().cause());
        } else if (change instanceof Event.Obstructed obstructed) {
            write(obstructed.fault(), obstructed.reason());
        } else if (change instanceof Event.LeasesOverdue overdue) {
            List<String> holders = new ArrayList<>();
            overdue.byBundle().forEach((bundle, leases) -> holders.add(bundle + " (" + leases + ")"));
            write(
                    true,
                    label(overdue.generation()) + " was superseded over " + Text.of(overdue.limit())
                            + " ago, and is still held by leases of " + Text.join(holders)
                            + "; close a lease when it is superseded");
        }
    }

    /** Tells of a first generation that has a process of its own, and of a swap that changes where the backend runs. */
    private static Optional<String> move(Event.Activated activated) {
        Served next = activated.generation();
        boolean wasIsolated = activated.replaced().flatMap(Served::ownHost).isPresent();
        if (!next.dependencies().isEmpty() || next.ownHost().isPresent() == wasIsolated) {
            return Optional.empty();
        }
        return next.build()
                .kind()
                .whyIsolated()
                .map(why -> (activated.swap() ? "moved to" : "runs in") + " a process of its own, because " + why
                        + "; each call costs microseconds more there, and copies its arrays and buffers")
                .or(() -> Optional.of("moved into the container, where calls are direct"));
    }

    private void write(boolean warning, String line) {
        log.tell(warning ? Level.WARNING : Level.INFO, name + ": " + line, null);
    }

    private static String label(Served generation) {
        return "generation " + generation.generation().number();
    }
}
