package io.berth.impl.reconcile;

import io.berth.impl.declare.Isolation;
import io.berth.impl.find.Candidate;
import io.berth.impl.serve.Loss;
import io.berth.impl.support.Deadline;
import io.berth.impl.support.Refusal;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Decides what one name does when its active generation has lost its process, its host or its device. */
final class Recovery {
    private final String name;
    private final Surroundings surroundings;
    private final Succession succession;
    private final Attempts attempts;
    private final Function<Slot.Job, Optional<Deadline>> start;
    private final Crashes crashes = new Crashes();
    private final DeviceLosses losses = new DeviceLosses();

    /** Takes the way to start the name's one job. */
    Recovery(
            String name,
            Surroundings surroundings,
            Succession succession,
            Attempts attempts,
            Function<Slot.Job, Optional<Deadline>> start) {
        this.name = name;
        this.surroundings = surroundings;
        this.succession = succession;
        this.attempts = attempts;
        this.start = start;
    }

    /**
     * Returns when to look again, or nothing if the candidates are to decide: no process has died, its content crashes too
     * often, or its copy or its host has gone.
     */
    Optional<Deadline> afterCrash(
            @Nullable Candidate serving, @Nullable Isolation isolation, boolean planIsWhole, Assembly assembly) {
        Served dead = succession.active();
        Refusal crash = dead == null || dead.target() != null ? null : dead.crash();
        if (dead == null || crash == null) {
            return Optional.empty();
        }
        boolean news = crashes.note(dead);
        Served oldHost = dead.build().host();
        if (news && oldHost == null) {
            String output = crash.failure().output();
            warn("the process of generation " + dead.generation().number() + " " + crash.getMessage()
                    + (output == null ? "" : "; its last output: " + output));
        }
        Served host = oldHost == null ? null : surroundings.peers().host(oldHost.name());
        if (oldHost != null && (host == null || !host.works())) {
            return host == null ? Optional.empty() : Optional.of(Pulse.untilWoken());
        }
        if (!dead.build().staged().exists()) {
            // The cache has been emptied, so it takes a new copy.
            if (news) {
                attempts.forget(attempt -> attempt.outcome() instanceof Attempt.Accepted);
            }
            return Optional.empty();
        }
        Refusal tooOften = planIsWhole ? crashes.tooOften(crash) : null;
        Build previous = succession.previous();
        if (tooOften != null
                && previous != null
                && !previous.staged().content().equals(dead.build().staged().content())) {
            return start.apply(() -> fallBack(serving, isolation, tooOften, assembly));
        }
        return tooOften == null || host != null ? restart(assembly) : Optional.empty();
    }

    /** With nothing to fall back on, a backend that crashes is still better than none. */
    Optional<Deadline> restartAsLastResort(
            Served dead, Refusal crash, Candidate candidate, @Nullable Refusal doom, Assembly assembly) {
        if (doom != null) {
            if (crashes.tooOften(crash) != null) {
                crashes.noteUnstable(dead, doom);
            }
            attempts.pardon(candidate, doom, dead.build());
        }
        return restart(assembly);
    }

    private Optional<Deadline> restart(Assembly assembly) {
        if (!crashes.restartAt().hasPassed()) {
            return Optional.of(crashes.restartAt());
        }
        return start.apply(() -> {
            try {
                new Reruns(name, succession, assembly).renew();
            } catch (Refusal refusal) {
                warn("its new process " + refusal.getMessage());
                if (crashes.noteFailedRestart()) {
                    attempts.forget(attempt -> true);
                    succession.withdraw("it cannot be restarted");
                }
            }
        });
    }

    private void fallBack(@Nullable Candidate serving, @Nullable Isolation isolation, Refusal why, Assembly assembly)
            throws InterruptedException {
        try {
            new Reruns(name, succession, assembly).rollBack(serving, isolation);
            attempts.refuse(serving, why);
        } catch (Refusal refusal) {
            warn("the previous generation " + refusal.getMessage());
            succession.forgetPrevious();
        }
    }

    /** Returns why the active generation has to go, whether or not another can take its place. */
    @Nullable
    Refusal doomOf(Served active) {
        Served host = active.build().host();
        if (active.target() == null && host != null && surroundings.peers().host(host.name()) == null) {
            return Peers.waitingFor(host.name());
        }
        Loss loss = active.code().lossSignal().loss();
        if (loss != null && !loss.isCrash()) {
            return losses.of(active, loss.refusal());
        }
        Refusal crash = active.crash();
        return crash != null ? Objects.requireNonNullElse(crashes.tooOften(crash), crash) : active.failure();
    }

    Crashes crashes() {
        return crashes;
    }

    private void warn(String what) {
        surroundings.log().warn(name + ": " + what);
    }
}
