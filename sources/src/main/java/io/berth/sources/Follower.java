package io.berth.sources;

import io.berth.api.source.Progress;
import io.berth.api.source.Progress.Step;
import io.berth.api.source.Source;
import io.berth.api.source.SourceException;
import io.berth.api.source.Subscription;
import io.berth.sources.build.OwnWrites;
import io.berth.sources.build.SourceFiles;
import io.berth.sources.support.Meter;
import io.berth.sources.support.Problem;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A thread that keeps a cache entry up to date with its source.
 *
 * <p>It is at work or at rest. At rest it polls, and an attempt is due when the source's files differ from those of the
 * last one, when the entry has been deleted, or when a failure's pause is over. It looks again after each attempt before it
 * rests, so a file that was saved during a build is not missed. What the build itself writes is no reason for another.
 */
final class Follower implements Subscription {
    private static final Duration POLL = Duration.ofMillis(250);

    /** A large tree is polled less often, so that this takes a small part of one processor. */
    private static final int REST_PER_LOOK = 20;

    private static final Duration STILL = Duration.ofMillis(100);
    private static final int MAX_RESTLESS_LOOKS = 20;
    private static final Duration FIRST_PAUSE = Duration.ofSeconds(5);
    private static final Duration LAST_PAUSE = Duration.ofMinutes(30);

    private final Source source;
    private final CacheEntry entry;
    private final Runnable changed;
    private final Thread thread;

    /** Guarded by this, as are the two requests. */
    private State state = new State(null, Progress.of(Step.CHECKING), null);

    private boolean lookWanted;
    private boolean retryWanted = true;
    private volatile boolean closed;

    // Only the thread uses the rest.
    private final OwnWrites ownWrites = new OwnWrites();
    private @Nullable SourceFiles attempted;
    private Duration pause = FIRST_PAUSE;
    private long attemptedAt;
    private long touchedAt = System.nanoTime();

    Follower(Source source, CacheEntry entry, Runnable changed) {
        this.source = source;
        this.entry = entry;
        this.changed = changed;
        thread = new Thread(null, this::run, "berth-source-" + source.name(), 0, false);
        thread.setDaemon(true);
        thread.setContextClassLoader(ClassLoader.getSystemClassLoader());
    }

    Thread thread() {
        return thread;
    }

    @Override
    public synchronized State state() {
        return state;
    }

    @Override
    public synchronized void look() {
        if (state.work() == null && !closed && source.form() != Source.Form.URL) {
            wake();
        }
    }

    @Override
    public synchronized void retry() {
        if (!closed) {
            retryWanted = true;
            wake();
        }
    }

    private synchronized void wake() {
        lookWanted = true;
        state = new State(
                state.prefix(), Objects.requireNonNullElse(state.work(), Progress.of(Step.CHECKING)), state.failure());
        notifyAll();
    }

    @Override
    public void close() {
        closed = true;
        thread.interrupt();
    }

    private void run() {
        try {
            while (!closed) {
                boolean forced = takeRequests();
                long began = System.nanoTime();
                if (forced || isDue()) {
                    attempt();
                } else {
                    rest(Math.max(POLL.toNanos(), (System.nanoTime() - began) * REST_PER_LOOK));
                }
            }
        } catch (InterruptedException e) {
            // Closed.
        }
    }

    private synchronized boolean takeRequests() {
        boolean forced = retryWanted;
        retryWanted = false;
        lookWanted = false;
        return forced;
    }

    private boolean isDue() {
        boolean stale = state().failure() == null ? !entry.isMade() : System.nanoTime() - attemptedAt > pause.toNanos();
        stale |= ownWrites.needsProof() && System.nanoTime() - attemptedAt > pause.toNanos();
        try {
            return stale || !entry.inputs().equals(attempted);
        } catch (IOException | RuntimeException e) {
            // An attempt reports it, once.
            return stale || state().failure() == null;
        }
    }

    private void attempt() throws InterruptedException {
        tell(Progress.of(Step.CHECKING));
        SourceException failure = null;
        SourceFiles before = attempted;
        boolean repeated = state().failure() != null;
        try {
            SourceFiles inputs = stillInputs();
            if (before != null) {
                ownWrites.betweenBuilds(before, inputs);
            }
            attempted = inputs;
            repeated &= inputs.equals(before);
            if (update(inputs)) {
                // Only now, so that a start without a network removes nothing that it could not get back.
                housekeep(entry::removeUnusedNeighbours);
            }
        } catch (IOException | RuntimeException | LinkageError | OutOfMemoryError e) {
            failure = Problem.about(source, e);
        }
        pause = repeated ? Duration.ofNanos(Math.min(pause.toNanos() * 2, LAST_PAUSE.toNanos())) : FIRST_PAUSE;
        attemptedAt = System.nanoTime();
        State result = new State(entry.isMade() ? entry.prefix() : null, Progress.of(Step.CHECKING), failure);
        synchronized (this) {
            state = result;
        }
        notifyListener();
    }

    private boolean update(SourceFiles inputs) throws IOException, InterruptedException {
        try {
            return entry.update(inputs, new Meter(this::tell));
        } finally {
            if (source.form() == Source.Form.SRC_DIR && !closed) {
                attempted = ownWrites.duringBuild(inputs, entry.inputs());
            }
        }
    }

    /** An editor or a checkout writes in several steps. */
    private SourceFiles stillInputs() throws IOException, InterruptedException {
        SourceFiles inputs = entry.inputs();
        for (int looks = 0; attempted != null && looks < MAX_RESTLESS_LOOKS; looks++) {
            Thread.sleep(STILL.toMillis());
            SourceFiles later = entry.inputs();
            if (later.equals(inputs)) {
                break;
            }
            inputs = later;
        }
        return inputs;
    }

    private void rest(long nanos) throws InterruptedException {
        if (comeToRest()) {
            notifyListener();
        }
        if (System.nanoTime() - touchedAt > CacheEntry.TOUCH_EVERY.toNanos()) {
            touchedAt = System.nanoTime();
            housekeep(entry::touch);
        }
        long end = System.nanoTime() + nanos;
        synchronized (this) {
            while (!lookWanted && end - System.nanoTime() > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, end - System.nanoTime());
            }
        }
    }

    private synchronized boolean comeToRest() {
        boolean wasAtWork = state.work() != null && !lookWanted;
        if (wasAtWork) {
            state = new State(state.prefix(), null, state.failure());
        }
        return wasAtWork;
    }

    private void tell(Progress progress) {
        synchronized (this) {
            state = new State(state.prefix(), progress, state.failure());
        }
        notifyListener();
    }

    private void notifyListener() {
        if (!closed) {
            changed.run();
        }
    }

    private interface Chore {
        void run() throws IOException;
    }

    private static void housekeep(Chore chore) {
        try {
            chore.run();
        } catch (IOException e) {
            // The source does not depend on it, and it is done again later.
        }
    }
}
