package io.berth.impl.support;

import java.time.Duration;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Carries a {@link Failure} out of the step that found it. */
public final class Refusal extends Exception {
    /**
     * Why a library that is refused in the container may work in a process of its own.
     *
     * @param sign a clause that can follow "because"
     * @param certain false if the library may just as well be broken
     */
    public record Misfit(String sign, boolean certain) {}

    private final Failure failure;
    private final @Nullable Misfit misfit;
    private final BooleanSupplier lifted;

    public Refusal(Failure failure) {
        this(failure, () -> false, null, null);
    }

    private Refusal(Failure failure, BooleanSupplier lifted, @Nullable Throwable cause, @Nullable Misfit misfit) {
        super(failure.cause(), cause, false, false);
        this.misfit = misfit;
        this.failure = failure;
        this.lifted = lifted;
    }

    /** Returns a refusal that can end without the candidate's files changing. */
    public Refusal until(BooleanSupplier condition) {
        return new Refusal(failure, () -> isLifted() || condition.getAsBoolean(), getCause(), misfit);
    }

    public Refusal causedBy(Throwable thrown) {
        String advice = Retry.isShortage(thrown)
                ? "it is tried again; if this goes on, give the JVM more memory or threads"
                : failure.advice();
        return new Refusal(
                new Failure(failure.step(), failure.kind(), failure.cause(), failure.output(), advice),
                lifted,
                thrown,
                misfit);
    }

    /** Returns a refusal that holds only in the container. */
    public Refusal curableByAProcess(String sign) {
        return new Refusal(failure, lifted, getCause(), new Misfit(sign, true));
    }

    /** Returns a refusal that may hold only in the container. */
    public Refusal perhapsCurableByAProcess() {
        return new Refusal(failure, lifted, getCause(), new Misfit("in a JVM it " + failure.cause(), false));
    }

    /** Returns a refusal that holds in a process of its own too. */
    public Refusal incurable() {
        return new Refusal(failure, lifted, getCause(), null);
    }

    public Optional<Misfit> misfit() {
        return Optional.ofNullable(misfit);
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
