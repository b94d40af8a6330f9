package io.berth.impl.reconcile;

import io.berth.impl.support.Refusal;
import io.berth.impl.support.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Decides which backend serves an alias: the first of its list that is active and suits the alias's consumers. */
final class Aliasing {
    private record Refused(Served target, Refusal refusal) {}

    private final String name;
    private final Succession succession;
    private final Peers peers;
    private final Map<String, Refused> refusals = new ConcurrentHashMap<>();

    /** The backends that would be preferred to the one that serves. */
    private volatile List<String> ahead = List.of();

    Aliasing(String name, Succession succession, Peers peers) {
        this.name = name;
        this.succession = succession;
        this.peers = peers;
    }

    /** Returns what has to be done, if anything. */
    Optional<Slot.Job> next(List<String> backends) {
        Served active = succession.active();
        Served current = active == null ? null : active.target();
        refusals.keySet().retainAll(backends);
        for (int i = 0; i < backends.size(); i++) {
            Served target = peers.serving(backends.get(i));
            if (target == null
                    || isCircular(target)
                    || (peers.instabilityOf(target) != null
                            && backends.subList(i + 1, backends.size()).stream().anyMatch(this::isSound))) {
                continue;
            }
            ahead = backends.subList(0, i + 1);
            boolean isCurrent = current != null && current.name().equals(target.name());
            if (target.equals(current) || (isCurrent && target.crash() != null)) {
                return Optional.empty();
            }
            if (target.crash() == null && refusalOf(target) == null) {
                return Optional.of(() -> moveTo(target));
            }
            if (isCurrent && current != null && current.works()) {
                return Optional.empty();
            }
        }
        ahead = backends;
        return active == null || peers.isAnyAtWork(backends)
                ? Optional.empty()
                : Optional.of(() -> succession.withdraw("none of " + Text.join(backends) + " can serve it"));
    }

    /** Declarations decide, since two aliases could otherwise move onto each other at once, and back, for ever. */
    private boolean isCircular(Served target) {
        return target.leadsThrough(name) || peers.leadsTo(target.name(), name);
    }

    private boolean isSound(String backend) {
        Served target = peers.serving(backend);
        return target != null
                && !isCircular(target)
                && refusalOf(target) == null
                && peers.instabilityOf(target) == null;
    }

    private void moveTo(Served target) throws InterruptedException {
        try {
            succession.serveAlias(target);
            refusals.remove(target.name());
        } catch (Refusal refusal) {
            refusals.put(target.name(), new Refused(target, refusal));
        }
    }

    private @Nullable Refusal refusalOf(Served target) {
        Refused refused = refusals.get(target.name());
        return refused != null
                        && refused.target().equals(target)
                        && !refused.refusal().isLifted()
                ? refused.refusal()
                : null;
    }

    void forgetRefusals() {
        refusals.clear();
    }

    /** Returns the backends whose changes could move it. */
    List<String> ahead() {
        return ahead;
    }

    /** Tells whether an active backend was passed over. */
    boolean hasRefused() {
        return ahead.stream()
                .map(peers::serving)
                .anyMatch(
                        target -> target != null && (refusalOf(target) != null || peers.instabilityOf(target) != null));
    }

    /** Says what keeps it from the backends that it would prefer. */
    @Nullable
    String reason() {
        Served active = succession.active();
        List<String> causes = new ArrayList<>();
        for (String backend : ahead) {
            Served target = peers.serving(backend);
            Refusal refusal = target == null
                    ? null
                    : Optional.ofNullable(refusalOf(target)).orElse(peers.instabilityOf(target));
            if (peers.leadsTo(backend, name)) {
                causes.add(backend + " is an alias that leads back to " + name);
            } else if (target == null) {
                causes.add(peers.whyNot(backend));
            } else if (refusal != null) {
                causes.add(backend + " " + refusal.getMessage());
            }
        }
        return causes.isEmpty()
                ? active == null ? "its backends are being tried" : null
                : Text.oneLine(String.join("; ", causes));
    }
}
