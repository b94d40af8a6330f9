package io.berth.impl.support;

import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Carries a {@link Failure} out of the step that found it. */
public final class Refusal extends Exception {
    private final Failure failure;
    private final BooleanSupplier lifted;

    public Refusal(Failure failure) {
        this(failure, () -> false, null);
    }

    private Refusal(Failure failure, BooleanSupplier lifted, @Nullable Throwable cause) {
        super(failure.cause(), cause, false, false);
        this.failure = failure;
        this.lifted = lifted;
    }

    /** Returns a refusal that can end without the candidate's files changing. */
    public Refusal until(BooleanSupplier condition) {
        return new Refusal(failure, () -> isLifted() || condition.getAsBoolean(), getCause());
    }

    public Refusal causedBy(Throwable thrown) {
        String advice = Retry.isShortage(thrown)
                ? "it is tried again; if this goes on, give the JVM more memory or threads"
                : failure.advice();
        return new Refusal(
                new Failure(failure.step(), failure.kind(), failure.cause(), failure.output(), advice), lifted, thrown);
    }

    /** Tells whether the JVM ran out of memory or threads, which may pass. */
    public boolean isShortage() {
        return getCause() != null && Retry.isShortage(getCause());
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
