package io.berth.commands.verify;

import io.berth.api.op.OpSpec;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** A call and what it gave on its own, to compare later calls with. */
record Baseline(Trial trial, List<Sample> inputs, List<Sample> outputs) {
    static Baseline of(Caller caller, Trial trial) {
        List<Sample> inputs = trial.inputs();
        return new Baseline(trial, inputs, caller.call(trial, inputs, null));
    }

    /** Returns the largest call that an op takes and repeats. Why there is none is for the op's own check to tell. */
    static Optional<Baseline> largest(Caller caller, OpSpec op) {
        for (Trial trial : Trials.of(op).stream()
                .sorted(Comparator.comparingLong(Trial::elements).reversed())
                .toList()) {
            try {
                Baseline baseline = of(caller, trial);
                baseline.repeat(caller, "");
                return Optional.of(baseline);
            } catch (Caller.Failure e) {
                if (!e.isRefusal()) {
                    break;
                }
            } catch (Violation e) {
                break;
            }
        }
        return Optional.empty();
    }

    /** Makes the call again, and demands the same bits. */
    void repeat(Caller caller, String circumstance) {
        Optional<String> difference;
        try {
            difference = Sample.difference(caller.call(trial, inputs, null), outputs);
        } catch (Caller.Failure e) {
            throw new Violation(e.getMessage() + ", " + circumstance);
        }
        if (difference.isPresent()) {
            throw new Violation(
                    caller.describe(trial), "gave another result " + circumstance + ": " + difference.get());
        }
    }
}
