package io.berth.impl.osgi;

import io.berth.api.BackendUnavailableException;
import io.berth.api.client.ClientLinker;
import io.berth.impl.support.Deadline;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/**
 * The moves of JNI and JNA clients that one bundle has asked for. Only that bundle waits for them, since a client that is being
 * refreshed waits for its backend too.
 */
final class ClientMoves {
    private static final Duration SETTLE_LIMIT = Duration.ofMinutes(5);

    private record Move(String backend, CountDownLatch done) {}

    private final Core core;
    private final Set<Move> running = ConcurrentHashMap.newKeySet();

    ClientMoves(Core core) {
        this.core = core;
    }

    /** Moves a backend's clients in the background, once its candidates have been tried. */
    void startWhenSettled(String backend) {
        if (core.clients().of(backend).bundles().isEmpty()) {
            return;
        }
        Move move = new Move(backend, new CountDownLatch(1));
        running.add(move);
        core.background().execute(() -> {
            try {
                if (core.reconciler().awaitSettled(backend::equals, Deadline.in(SETTLE_LIMIT))) {
                    move(backend);
                }
            } catch (BackendUnavailableException stopped) {
                // The clients keep what they have.
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            } finally {
                running.remove(move);
                move.done().countDown();
            }
        });
    }

    void move(String backend) throws InterruptedException {
        Optional<ClientLinker> linker = core.clients().linker();
        if (linker.isPresent() && !core.clients().of(backend).bundles().isEmpty()) {
            linker.get().move(backend);
        }
    }

    /** Tells whether those that have been started have ended within the limit. */
    boolean await(Predicate<String> backends, Deadline limit) throws InterruptedException {
        for (Move move : List.copyOf(running)) {
            if (backends.test(move.backend())
                    && !move.done().await(limit.remaining().toNanos(), TimeUnit.NANOSECONDS)) {
                return false;
            }
        }
        return true;
    }
}
