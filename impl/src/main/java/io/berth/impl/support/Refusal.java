package io.berth.impl.support;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Carries a {@link Failure} out of the step that found it. */
public final class Refusal extends Exception {
    private final Failure failure;
    private final BooleanSupplier lifted;

    public Refusal(Failure failure) {
        this(failure, () -> false);
    }

    private Refusal(Failure failure, BooleanSupplier lifted) {
        super(failure.cause(), null, false, false);
        this.failure = failure;
        this.lifted = lifted;
    }

    /** Returns a refusal that can end without the candidate's files changing. */
    public Refusal until(BooleanSupplier condition) {
        return new Refusal(failure, condition);
    }

    /** Returns a refusal that ends after a time, because its cause may pass with no sign. */
    public Refusal retryAfter(Duration pause) {
        return until(Deadline.in(pause)::hasPassed);
    }

    public Failure failure() {
        return failure;
    }

    /** Tells whether the same files are worth another try. */
    public boolean isLifted() {
        return lifted.getAsBoolean();
    }
}
