package io.berth.impl.serve;

import io.berth.api.BackendUnavailableException;
import io.berth.api.client.Pin;
import io.berth.api.client.PrivateCopy;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/** A hold on a generation that belongs to no client, so that a withdrawal does not end it. */
public final class GenerationPin implements Pin {
    private final Generation generation;
    private final PrivateCopy copy;
    private final LocalSymbols symbols;
    private final Runnable release;
    private final AtomicBoolean closed = new AtomicBoolean();

    private GenerationPin(Generation generation, PrivateCopy copy, LocalSymbols symbols, Runnable release) {
        this.generation = generation;
        this.copy = copy;
        this.symbols = symbols;
        this.release = release;
    }

    /** Loads a generation and pins it. Returns nothing if it has been superseded. */
    public static Optional<Pin> on(Generation generation, PrivateCopy copy) {
        return generation.pin().map(release -> {
            try {
                generation.requireLoaded();
                LocalSymbols symbols = generation
                        .code()
                        .localSymbols()
                        .orElseThrow(() -> new BackendUnavailableException(generation.context()
                                + " runs in a process of its own, where JNI and JNA cannot call it;"
                                + " remove isolation = process from its declarations"));
                return new GenerationPin(generation, copy, symbols, release);
            } catch (RuntimeException | Error e) {
                release.run();
                throw e;
            }
        });
    }

    @Override
    public long generation() {
        return generation.number();
    }

    @Override
    public PrivateCopy copy() {
        return copy;
    }

    @Override
    public long function(String symbol) {
        return whileOpen().function().applyAsLong(symbol);
    }

    @Override
    public long symbol(String symbol) {
        return whileOpen().symbol().applyAsLong(symbol);
    }

    private LocalSymbols whileOpen() {
        if (closed.get()) {
            throw new BackendUnavailableException("this pin on " + generation.context() + " has closed");
        }
        return symbols;
    }

    @Override
    public boolean claim() {
        return generation.claim();
    }

    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            release.run();
        }
    }
}
