package io.berth.impl.reconcile;

import io.berth.impl.kind.Alias;
import io.berth.impl.kind.Pipeline;
import io.berth.impl.kind.Served;
import io.berth.impl.status.BackendState;
import io.berth.impl.support.Deadline;
import io.berth.impl.support.Refusal;
import io.berth.impl.support.Text;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;

/** Decides which backend serves an alias: the first of its list that is active and suits the alias's consumers. */
final class AliasChoice {
    private static final Duration AFTER_A_SHORTAGE = Duration.ofSeconds(10);

    private record Refused(Served target, Refusal refusal) {}

    private final String name;
    private final Succession succession;
    private final Jobs jobs;
    private final Slots peers;
    private final Map<String, Refused> refusals = new ConcurrentHashMap<>();

    /** The backend that serves, and those that would be preferred to it. */
    private volatile List<String> ahead = List.of();

    AliasChoice(String name, Succession succession, Jobs jobs, Slots peers) {
        this.name = name;
        this.succession = succession;
        this.jobs = jobs;
        this.peers = peers;
    }

    /** Starts the next job if there is one. Returns when to look again, or nothing if the alias has settled. */
    Optional<Deadline> next(List<String> backends, Pipeline pipeline) {
        Optional<Served> current = succession.active().flatMap(Served::target);
        refusals.keySet().retainAll(backends);
        for (int i = 0; i < backends.size(); i++) {
            Served target = usable(backends.get(i)).orElse(null);
            if (target == null
                    || (peers.instabilityOf(target).isPresent()
                            && backends.subList(i + 1, backends.size()).stream().anyMatch(this::isSound))) {
                continue;
            }
            ahead = backends.subList(0, i + 1);
            Optional<Served> sameBackend = current.filter(served -> served.key().equals(target.key()));
            if (sameBackend
                    .filter(served -> served.equals(target) || target.crash() != null)
                    .isPresent()) {
                return Optional.empty();
            }
            if (target.crash() == null && refusalOf(target).isEmpty()) {
                return jobs.change(() -> moveTo(target, pipeline));
            }
            if (sameBackend.filter(Served::works).isPresent()) {
                return Optional.empty();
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

    private void moveTo(Served target, Pipeline pipeline) throws InterruptedException {
        try {
            succession.serve(
                    new Alias(target),
                    target.build(),
                    pipeline,
                    () -> !target.generation().isSuperseded());
            refusals.remove(target.name());
        } catch (Refusal refusal) {
            // A target that has been superseded meanwhile is no reason to pass over its backend.
            Refusal paced = refusal.isShortage() ? refusal.retryAfter(AFTER_A_SHORTAGE) : refusal;
            refusals.put(target.name(), new Refused(target, paced.until(target.generation()::isSuperseded)));
        } catch (CancellationException superseded) {
            // The next pass finds its successor.
        }
    }

    private Optional<Refusal> refusalOf(Served target) {
        return Optional.ofNullable(refusals.get(target.name()))
                .filter(refused ->
                        refused.target().equals(target) && !refused.refusal().isLifted())
                .map(Refused::refusal);
    }

    private Optional<Refusal> objectionTo(Served target) {
        return refusalOf(target).or(() -> peers.instabilityOf(target));
    }

    void forgetRefusals() {
        refusals.clear();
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
