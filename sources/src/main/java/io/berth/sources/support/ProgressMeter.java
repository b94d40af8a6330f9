package io.berth.sources.support;

import io.berth.api.source.Progress;
import io.berth.api.source.Progress.Step;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.function.Consumer;

/** Reports the progress of one attempt, and is where long work notices an interrupt. One thread uses it. */
public final class ProgressMeter {
    private static final long PAUSE_NANOS = Duration.ofMillis(100).toNanos();

    private final Consumer<Progress> listener;
    private Progress now = Progress.of(Step.CHECKING);
    private long toldAt;

    public ProgressMeter(Consumer<Progress> listener) {
        this.listener = listener;
    }

    public void begin(Step step) {
        begin(step, -1);
    }

    public void begin(Step step, long total) {
        now = new Progress(step, 0, total);
        tell();
    }

    public void add(long bytes) throws InterruptedIOException {
        if (Thread.currentThread().isInterrupted()) {
            throw new InterruptedIOException("interrupted");
        }
        now = new Progress(now.step(), now.done() + bytes, now.total());
        if (System.nanoTime() - toldAt >= PAUSE_NANOS) {
            tell();
        }
    }

    private void tell() {
        toldAt = System.nanoTime();
        listener.accept(now);
    }
}
