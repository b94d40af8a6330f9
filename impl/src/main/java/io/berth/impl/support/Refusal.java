package io.berth.impl.support;

import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Carries a {@link Failure} out of the step that found it. */
public final class Refusal extends Exception {
    private static final Duration AFTER_A_SHORTAGE = Duration.ofSeconds(1);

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

    /** Names what was thrown. A shortage of memory or threads says nothing about the library, so it ends by itself. */
    public Refusal causedBy(Throwable thrown) {
        Refusal caused = new Refusal(failure, lifted, thrown);
        return caused.isShortage() ? caused.retryAfter(AFTER_A_SHORTAGE) : caused;
    }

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
