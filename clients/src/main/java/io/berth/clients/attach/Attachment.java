package io.berth.clients.attach;

import io.berth.api.client.Pin;
import java.lang.ref.Cleaner;
import java.lang.ref.WeakReference;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * One class loader's use of one backend.
 *
 * <p>It pins a generation until the class loader has been collected, since that is the only proof that no code can call it. So
 * it must never hold the class loader or its classes. One that follows upgrades calls through thunks, and lets an earlier
 * generation go as soon as no call is running there.
 */
public abstract sealed class Attachment permits JniAttachment, JnaAttachment {
    private static final Cleaner CLEANER = Cleaner.create();
    private static final long MAX_PAUSE_MILLIS = 1000;

    private final String backend;
    private final WeakReference<ClassLoader> loader;

    /** Changed under this. */
    private volatile Pin pin;

    private volatile boolean released;

    Attachment(String backend, ClassLoader loader, Pin pin) {
        this.backend = backend;
        this.loader = new WeakReference<>(loader);
        this.pin = pin;
    }

    /** Has it released when its class loader has gone. It takes over the pin. */
    final void releaseAfter(ClassLoader owner) {
        CLEANER.register(owner, () -> {
            synchronized (this) {
                release();
                released = true;
            }
        });
    }

    public final String backend() {
        return backend;
    }

    /** Returns the pin on the generation that calls go to. */
    public final Pin pin() {
        return pin;
    }

    public final boolean isReleased() {
        return released;
    }

    /** Tells whether it can {@link #follow}. */
    public abstract boolean follows();

    /** Tells whether the generation that it is given must be {@linkplain Pin#claim claimed}. */
    public abstract boolean needsOwnCopy();

    /**
     * Sends all further calls to another generation, and takes over that pin.
     *
     * @throws LinkageError with the cause, if it stays where it is
     */
    public final synchronized void follow(Pin next) {
        Optional<ClassLoader> owner = Optional.ofNullable(loader.get());
        if (owner.isEmpty() || !follows()) {
            next.close();
            return;
        }
        Pin earlier = pin;
        BooleanSupplier mayRun = retarget(owner.get(), next);
        pin = next;
        whenDrained(mayRun, 1, () -> leave(earlier));
    }

    /** A returning call tells nobody, which is what keeps it cheap. */
    private void whenDrained(BooleanSupplier mayRun, long pauseMillis, Runnable action) {
        Executor later = CompletableFuture.delayedExecutor(pauseMillis, TimeUnit.MILLISECONDS, Runnable::run);
        later.execute(() -> {
            if (released || !mayRun.getAsBoolean()) {
                // JNI_OnUnload may be slow, and the thread of delays belongs to the whole JVM.
                Thread closer = new Thread(action, "berth-client-drain");
                closer.setDaemon(true);
                closer.start();
            } else {
                whenDrained(mayRun, Math.min(2 * pauseMillis, MAX_PAUSE_MILLIS), action);
            }
        });
    }

    /** Returns a test of whether a call may still run in the earlier generation. If it throws, it has disposed of the pin. */
    abstract BooleanSupplier retarget(ClassLoader owner, Pin next);

    /** Ends the use of a generation that no call can reach. */
    abstract void leave(Pin earlier);

    /** Ends all that it still has. */
    abstract void release();
}
