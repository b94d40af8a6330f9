package io.berth.impl.serve;

import io.berth.impl.support.Failure.Step;
import io.berth.impl.support.Gate;
import io.berth.impl.support.Refusal;
import org.jspecify.annotations.Nullable;

/** Code that has loading of its own to do. That runs at most once, on a loader's thread, and all who ask wait for its outcome. */
public abstract class LoadingCode implements Code {
    private final Runnable whenFailed;
    private final Gate unclaimed = new Gate();
    private final Gate running = new Gate();

    private volatile boolean succeeded;
    private volatile @Nullable Throwable thrown;
    private volatile @Nullable Refusal failure;

    protected LoadingCode(Runnable whenFailed) {
        this.whenFailed = whenFailed;
    }

    protected abstract void open() throws Refusal;

    @Override
    public final void load() throws Refusal {
        if (succeeded) {
            return;
        }
        if (unclaimed.isOpen()) {
            // Made first, so that a full heap cannot leave it claimed with nobody to load it.
            Thread loader = new LoaderThread(this::attempt, running);
            if (unclaimed.close()) {
                loader.start();
            }
        }
        running.awaitDrained(LoaderThread.LIMIT);
        Refusal failed = failure();
        if (!succeeded) {
            throw failed != null ? failed : Step.LOAD.unloadable("has not finished loading", "try again later");
        }
    }

    private void attempt() {
        try {
            open();
            succeeded = true;
        } catch (Refusal | RuntimeException | Error e) {
            thrown = e;
            whenFailed.run();
        }
    }

    @Override
    public final boolean isLoaded() {
        return succeeded;
    }

    @Override
    public final @Nullable Refusal failure() {
        // Worded only now, since there may have been no memory for that when it was thrown.
        Throwable cause = thrown;
        if (cause != null && failure == null) {
            failure = cause instanceof Refusal refusal
                    ? refusal
                    : Step.LOAD
                            .unloadable("could not be loaded: " + cause, "report this, with the log")
                            .causedBy(cause);
        }
        return failure;
    }

    /** Keeps loading from starting, or waits for it if it has. */
    protected final void finishLoading() {
        if (!unclaimed.close()) {
            running.awaitDrained(LoaderThread.LIMIT);
        }
    }
}
