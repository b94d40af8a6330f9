package io.berth.impl.reconcile;

import io.berth.impl.kind.Served;
import io.berth.impl.load.isolated.HostProcess;
import io.berth.impl.support.Deadline;
import io.berth.impl.support.Failure;
import io.berth.impl.support.Failure.Step;
import io.berth.impl.support.Refusal;
import io.berth.impl.support.Text;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The recent crashes of one backend's process, and what follows from them. One thread at a time changes it. */
final class Crashes {
    private static final int REPEATED = 3;

    /** With the delays between them, so many restarts outlast a shortage of more than ten seconds. */
    private static final int TRIES_IN_A_SHORTAGE = 9;

    private static final Duration WINDOW = Duration.ofMinutes(1);
    private static final Duration FIRST_DELAY = Duration.ofMillis(100);
    private static final int MAX_DOUBLINGS = 6;

    private record Unstable(String identity, Refusal why) {}

    /** When each crash of the present content stops counting. */
    private final Deque<Deadline> recent = new ArrayDeque<>();

    private @Nullable Served latest;
    private volatile @Nullable Unstable unstable;
    private int withoutAnAnswer;
    private int failedRestarts;
    private Deadline restartAt = Deadline.in(Duration.ZERO);

    /** Counts the crash of a generation, and tells whether it is news. */
    boolean note(Served dead) {
        if (dead.equals(latest)) {
            return false;
        }
        if (latest != null && !latest.identity().equals(dead.identity())) {
            recent.clear();
            withoutAnAnswer = 0;
        }
        latest = dead;
        failedRestarts = 0;
        recent.addFirst(Deadline.in(WINDOW));
        while (recent.size() > REPEATED || recent.getLast().hasPassed()) {
            recent.removeLast();
        }
        // A plug-in has no process of its own to wait for.
        withoutAnAnswer = dead.ownHost().map(HostProcess::hasAnswered).orElse(true) ? 0 : withoutAnAnswer + 1;
        backOff();
        return true;
    }

    boolean hasNoted(Served dead) {
        return dead.equals(latest);
    }

    /** Counts a restart that did not come to serve, and tells whether to give up. */
    boolean noteFailedRestart(Refusal why) {
        withoutAnAnswer++;
        backOff();
        return ++failedRestarts >= (why.isShortage() ? TRIES_IN_A_SHORTAGE : REPEATED);
    }

    /** A process that did some work restarts at once. One that only ever dies waits longer each time. */
    private void backOff() {
        restartAt = Deadline.in(
                withoutAnAnswer < 2
                        ? Duration.ZERO
                        : FIRST_DELAY.multipliedBy(1L << Math.min(withoutAnAnswer - 2, MAX_DOUBLINGS)));
    }

    Deadline restartAt() {
        return restartAt;
    }

    /** Returns a reason to leave the content behind, if it has crashed too often. */
    @Nullable
    Refusal tooOften(Refusal last) {
        Failure failure = last.failure();
        return recent.size() < REPEATED
                ? null
                : Step.LOAD.unloadable(
                        "lost its process " + REPEATED + " times within " + Text.of(WINDOW) + "; the last one "
                                + failure.cause(),
                        failure.output(),
                        "install another build, or run berth:reload to try it again");
    }

    /** Marks content that crashes too often and goes on serving, for want of another. */
    void noteUnstable(Served served, Refusal why) {
        unstable = new Unstable(served.identity(), why);
    }

    /** Returns why an alias should prefer another backend. That lasts until a reload or other content. Any thread may ask. */
    Optional<Refusal> instabilityOf(Served served) {
        return Optional.ofNullable(unstable)
                .filter(known -> known.identity().equals(served.identity()))
                .map(Unstable::why);
    }

    void forget() {
        recent.clear();
        unstable = null;
    }
}
