package io.berth.impl.serve;

import io.berth.impl.support.Failure;
import io.berth.impl.support.Failure.Step;
import io.berth.impl.support.Refusal;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Tells that code can take no more calls, as when its process has died. It is raised at most once. */
public final class LossSignal {
    private static final Duration RETRY_AFTER_KILL = Duration.ofMinutes(2);

    private final AtomicReference<@Nullable Loss> loss = new AtomicReference<>();
    private final Set<Consumer<Loss>> watchers = ConcurrentHashMap.newKeySet();

    public @Nullable Loss loss() {
        return loss.get();
    }

    /** Returns when the watchers have been told. */
    public void raise(Loss first) {
        loss.compareAndSet(null, first);
        tell();
    }

    /** Tells a watcher of the loss once, at once if it has happened. Running the result removes the watcher. */
    public Runnable watch(Consumer<Loss> watcher) {
        watchers.add(watcher);
        tell();
        return () -> watchers.remove(watcher);
    }

    /** Explains a crash that a call met while the code was loading. */
    public Refusal whileLoading(RuntimeException thrown) {
        Loss known = loss.get();
        if (known == null) {
            return Step.LOAD.unloadable("lost its process while loading: " + thrown.getMessage(), "run berth:reload");
        }
        Failure failure = known.refusal().failure();
        Refusal refusal = Step.LOAD.unloadable(
                failure.cause() + " while loading in a child process", failure.output(), failure.advice());
        return known.cause() == Loss.Cause.KILLED ? refusal.retryAfter(RETRY_AFTER_KILL) : refusal;
    }

    private void tell() {
        Loss known = loss.get();
        if (known != null) {
            List.copyOf(watchers).stream().filter(watchers::remove).forEach(watcher -> watcher.accept(known));
        }
    }
}
