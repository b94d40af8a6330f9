package io.berth.impl.load.isolated;

import io.berth.impl.call.link.CallPlan;
import io.berth.impl.support.Deadline;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Which thread has which mailbox of one host.
 *
 * <p>A platform thread keeps its mailbox, and so its thread in the host, until it ends. What a library keeps for a thread, such
 * as its latest error, is then there at the next call. Virtual threads are too many for that: they inherit those of ended
 * ones, and past a limit take any that is idle.
 */
final class Callers {
    private static final int MAX_KEPT_APART = 256;
    private static final int MAX_SPARE = 4;
    private static final long PAUSE_NANOS = 1_000_000;
    private static final long[] NO_REGISTERS = new long[CallPlan.REGISTERS];
    private static final Predicate<Thread> IS_VIRTUAL = virtualTest();

    /** A mailbox with its thread in the host. */
    static final class Line {
        final Mailbox mailbox;
        final AtomicReference<@Nullable Thread> holder = new AtomicReference<>(Thread.currentThread());

        /** The thread that had it last. */
        volatile WeakReference<Thread> owner = new WeakReference<>(Thread.currentThread());

        // Only the holder changes these.
        boolean virtual = IS_VIRTUAL.test(Thread.currentThread());
        boolean hasThread;
        int depth;

        @Nullable
        Deadline limit;

        Line(Mailbox mailbox) {
            this.mailbox = mailbox;
        }

        private boolean claim() {
            return holder.compareAndSet(null, Thread.currentThread());
        }

        private boolean isAbandoned() {
            Thread thread = owner.get();
            return thread == null || !thread.isAlive();
        }
    }

    private final int capacity;
    private final IntFunction<Mailbox> mailboxes;
    private final Map<Long, Line> byThread = new ConcurrentHashMap<>();

    // Guarded by this.
    private final Set<Line> open = new LinkedHashSet<>();
    private final List<Line> closing = new ArrayList<>();
    private final BitSet taken = new BitSet();

    Callers(int capacity, IntFunction<Mailbox> mailboxes) {
        this.capacity = capacity;
        this.mailboxes = mailboxes;
    }

    /** Java 17 has no virtual threads. */
    private static Predicate<Thread> virtualTest() {
        try {
            MethodHandle test = MethodHandles.publicLookup()
                    .findVirtual(Thread.class, "isVirtual", MethodType.methodType(boolean.class));
            return thread -> {
                try {
                    return (boolean) test.invokeExact(thread);
                } catch (Throwable e) {
                    throw new AssertionError(e);
                }
            };
        } catch (ReflectiveOperationException e) {
            return thread -> false;
        }
    }

    /** Returns this thread's line, which {@link #leave} must follow. Returns null if none has come free in time. */
    @Nullable
    Line enter(Deadline limit) {
        Thread thread = Thread.currentThread();
        Line line = byThread.get(thread.getId());
        if (line == null || !(thread.equals(line.holder.get()) || line.claim())) {
            for (line = find(); line == null && !limit.hasPassed(); line = find()) {
                LockSupport.parkNanos(PAUSE_NANOS);
            }
        }
        if (line != null) {
            line.depth++;
        }
        return line;
    }

    void leave(Line line) {
        if (--line.depth == 0) {
            line.holder.set(null);
        }
    }

    private synchronized @Nullable Line find() {
        boolean virtual = IS_VIRTUAL.test(Thread.currentThread());
        boolean full = taken.nextClearBit(0) >= capacity;
        Line line = virtual || full ? inherit(full) : null;
        if (line == null && !full) {
            line = new Line(mailboxes.apply(taken.nextClearBit(0)));
            open.add(line);
            taken.set(line.mailbox.number());
        }
        if (line != null) {
            line.virtual = virtual;
            byThread.put(Thread.currentThread().getId(), line);
        }
        return line;
    }

    private @Nullable Line inherit(boolean any) {
        for (Line line : open) {
            if ((any || (line.virtual && (open.size() >= MAX_KEPT_APART || line.isAbandoned()))) && line.claim()) {
                byThread.values().remove(line);
                line.owner = new WeakReference<>(Thread.currentThread());
                return line;
            }
        }
        return null;
    }

    /** Has this thread's calls go to a thread of the library's that is calling back, until the result is run. */
    Runnable join(Mailbox mailbox) {
        Line line = new Line(mailbox);
        line.hasThread = true;
        line.depth = 1;
        Long thread = Thread.currentThread().getId();
        byThread.put(thread, line);
        return () -> byThread.remove(thread);
    }

    /** Ends the host's threads of callers that have ended, but for a few that virtual threads may inherit. */
    synchronized void trim() {
        closing.stream().filter(line -> line.mailbox.hasTurn()).toList().forEach(line -> {
            closing.remove(line);
            taken.clear(line.mailbox.number());
        });
        int spare = 0;
        for (Line line : List.copyOf(open)) {
            if (line.isAbandoned() && !(line.virtual && ++spare <= MAX_SPARE) && line.claim()) {
                open.remove(line);
                byThread.values().remove(line);
                closing.add(line);
                if (line.hasThread) {
                    line.mailbox.send(Mailbox.END, NO_REGISTERS);
                }
            }
        }
    }
}
