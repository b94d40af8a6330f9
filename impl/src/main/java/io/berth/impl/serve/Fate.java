package io.berth.impl.serve;

import io.berth.impl.support.Refusal;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Tells that code can take no more calls, as when its process has died. It is sealed at most once. */
public final class Fate {
    /**
     * What has happened.
     *
     * @param crash whether a new process is all that it takes
     * @param patience how long a call waits for the next generation
     */
    public record Loss(Refusal refusal, boolean crash, Duration patience) {}

    private final AtomicReference<@Nullable Loss> loss = new AtomicReference<>();
    private final Set<Consumer<Loss>> watchers = ConcurrentHashMap.newKeySet();

    public @Nullable Loss loss() {
        return loss.get();
    }

    /** Returns when the watchers have been told. */
    public void seal(Loss first) {
        loss.compareAndSet(null, first);
        tell();
    }

    /** Tells a watcher of the loss once, at once if it has happened. Running the result removes the watcher. */
    public Runnable watch(Consumer<Loss> watcher) {
        watchers.add(watcher);
        tell();
        return () -> watchers.remove(watcher);
    }

    private void tell() {
        Loss known = loss.get();
        if (known != null) {
            List.copyOf(watchers).stream().filter(watchers::remove).forEach(watcher -> watcher.accept(known));
        }
    }
}
