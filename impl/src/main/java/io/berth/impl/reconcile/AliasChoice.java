package io.berth.impl.reconcile;

import io.berth.impl.kind.Pipeline;
import io.berth.impl.kind.Served;
import io.berth.impl.status.BackendState;
import io.berth.impl.support.Deadline;
import io.berth.impl.support.Refusal;
import io.berth.impl.support.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Decides which backend serves an alias: the first of its list that is active and suits the alias's consumers. */
final class AliasChoice {
    private final String name;
    private final Succession succession;
    private final Jobs jobs;
    private final Slots peers;
    private final Follower follower;

    /** The backend that serves, and those that would be preferred to it. */
    private volatile List<String> ahead = List.of();

    AliasChoice(String name, Succession succession, Jobs jobs, Slots peers, Follower follower) {
        this.follower = follower;
        this.name = name;
        this.succession = succession;
        this.jobs = jobs;
        this.peers = peers;
    }

    /** Starts the next job if there is one. Returns when to look again, or nothing if the alias has settled. */
    Optional<Deadline> next(List<String> backends, Pipeline pipeline) {
        follower.keepRefusalsOf(backends);
        for (int i = 0; i < backends.size(); i++) {
            Served target = usable(backends.get(i)).orElse(null);
            if (target == null
                    || (peers.instabilityOf(target).isPresent()
                            && backends.subList(i + 1, backends.size()).stream().anyMatch(this::isSound))) {
                continue;
            }
            ahead = backends.subList(0, i + 1);
            if (follower.staysWith(target)) {
                return Optional.empty();
            }
            Optional<Deadline> move = follower.startMoveTo(target, pipeline);
            if (move.isPresent()) {
                return move;
            }
        }
        ahead = backends;
        return succession.active().isEmpty() || peers.isAnyAtWork(backends)
                ? Optional.empty()
                : jobs.change(() -> succession.withdraw("none of " + Text.join(backends) + " can serve it"));
    }

    /** Declarations decide what is circular, since two aliases could otherwise move onto each other at once, and back, for ever. */
    private Optional<Served> usable(String backend) {
        return peers.serving(backend).filter(target -> !target.leadsThrough(name) && !peers.leadsTo(backend, name));
    }

    private boolean isSound(String backend) {
        return usable(backend).filter(target -> objectionTo(target).isEmpty()).isPresent();
    }

    private Optional<Refusal> objectionTo(Served target) {
        return follower.refusalOf(target).or(() -> peers.instabilityOf(target));
    }

    /** Returns the backends whose changes could move it. */
    List<String> ahead() {
        return ahead;
    }

    List<BackendState.PassedOver> passedOver() {
        List<BackendState.PassedOver> all = new ArrayList<>();
        for (String backend : ahead) {
            Optional<Served> target = peers.serving(backend);
            Optional<Refusal> objection = target.flatMap(this::objectionTo);
            if (peers.leadsTo(backend, name)) {
                all.add(new BackendState.PassedOver(
                        backend + " is an alias that leads back to " + name, objection.isPresent()));
            } else if (target.isEmpty()) {
                all.add(new BackendState.PassedOver(peers.whyNot(backend), false));
            } else {
                objection.ifPresent(
                        why -> all.add(new BackendState.PassedOver(backend + " " + why.getMessage(), true)));
            }
        }
        return all;
    }
}
