package io.berth.impl.load.isolated;

import io.berth.impl.call.link.CallPlan;
import io.berth.impl.support.Deadline;
import io.berth.impl.support.Retry;
import java.nio.ByteBuffer;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The container's side of one mailbox of {@code protocol.h}. One thread at a time holds it, and talks to one thread of the host.
 *
 * <p>An answer that comes soon is awaited by spinning. Then a platform thread sleeps on a futex, and a virtual thread parks, which
 * frees its carrier. An interrupt ends neither, since the call goes on.
 */
final class Mailbox {
    static final int BYTES = 512;

    // The kinds of message.
    static final int CALL = 1;
    static final int RETURN = 2;
    static final int END = 3;
    static final int NO_THREAD = 4;

    /** How many words of the stack fit beside the registers. */
    static final int MAX_STACK_WORDS = 41;

    // The bits of the turn. The host knows no DISTURBED; adding that only makes a sleeper look again.
    private static final int HOSTS_TURN = 1;
    private static final int SLEEPING = 2;
    private static final int PARKED = 4;
    private static final int DISTURBED = 8;

    // The offsets of the fields.
    private static final int KIND = 4;
    private static final int READ = 8;
    private static final int ERRNO = 12;
    private static final int FUNCTION = 16;
    private static final int STACK_WORDS = 24;
    private static final int STACK = 32;
    private static final int REGISTERS = 40;
    private static final int CLAIMED = 176;
    private static final int WORDS = 184;

    /** About what it costs to sleep and be woken. */
    private static final long SPIN_NANOS = 50_000;

    /** Long enough for a short call, if the host has a processor of its own. */
    private static final long PURE_SPIN_NANOS = 2_000;

    private static final int MAX_SKIPS = 255;

    /** A virtual thread cannot let the host have its processor as it spins. */
    private static final long VIRTUAL_SPIN_NANOS = 3_000;

    private final int number;
    private final long address;
    private final ByteBuffer memory;
    private final SharedWord turn;
    private final BooleanSupplier hostHasEnded;
    private volatile @Nullable Thread parked;

    // Only the holder uses these.
    private int spinsToSkip;
    private int skipsAfterAMiss;

    Mailbox(int number, long address, ByteBuffer memory, BooleanSupplier hostHasEnded) {
        this.number = number;
        this.address = address;
        this.memory = memory;
        this.hostHasEnded = hostHasEnded;
        turn = new SharedWord(memory, 0, address);
    }

    int number() {
        return number;
    }

    /** Takes the words of a {@link CallPlan}, and where those for the stack lie if they do not fit here. */
    void sendCall(long function, long[] words, long largeStack) {
        int onStack = words.length - CallPlan.REGISTERS;
        for (int i = 0; largeStack == 0 && i < onStack; i++) {
            memory.putLong(WORDS + i * Long.BYTES, words[CallPlan.REGISTERS + i]);
        }
        memory.putInt(READ, 0)
                .putLong(FUNCTION, function)
                .putLong(STACK_WORDS, onStack)
                .putLong(STACK, largeStack == 0 ? address + WORDS : largeStack);
        send(CALL, words);
    }

    void send(int kind, long[] words) {
        for (int i = 0; i < CallPlan.REGISTERS; i++) {
            memory.putLong(REGISTERS + i * Long.BYTES, words[i]);
        }
        memory.putInt(KIND, kind);
        if ((turn.getAndSet(HOSTS_TURN) & SLEEPING) != 0) {
            turn.wake();
        }
    }

    /** Returns false if the limit has passed or the host has ended first. */
    @SuppressWarnings("ThreadPriorityCheck") // Yielding only makes it faster.
    boolean awaitTurn(Deadline limit, boolean virtual) {
        if (spinFirst()) {
            return true;
        }
        for (long start = System.nanoTime(); !hasTurn(); ) {
            if (System.nanoTime() - start > (virtual ? VIRTUAL_SPIN_NANOS : SPIN_NANOS)) {
                return sleepUntilTurn(limit, virtual);
            } else if (virtual) {
                Thread.onSpinWait();
            } else {
                // On a busy machine, the host may need this very processor.
                Thread.yield();
            }
        }
        return true;
    }

    /** Spins without yielding, for as long as that has paid off lately. It cannot while the host needs this very processor. */
    private boolean spinFirst() {
        if (spinsToSkip > 0) {
            spinsToSkip--;
            return false;
        }
        for (long start = System.nanoTime(); !hasTurn(); Thread.onSpinWait()) {
            if (System.nanoTime() - start > PURE_SPIN_NANOS) {
                spinsToSkip = skipsAfterAMiss;
                skipsAfterAMiss = Math.min(2 * skipsAfterAMiss + 1, MAX_SKIPS);
                return false;
            }
        }
        skipsAfterAMiss = 0;
        return true;
    }

    private boolean sleepUntilTurn(Deadline limit, boolean virtual) {
        boolean interrupted = false;
        parked = virtual ? Thread.currentThread() : null;
        for (int seen = turn.get();
                (seen & HOSTS_TURN) != 0 && !hostHasEnded.getAsBoolean() && !limit.hasPassed();
                seen = turn.get()) {
            int waiting = seen | (virtual ? PARKED : SLEEPING);
            if (turn.compareAndSet(seen, waiting)) {
                interrupted |= Thread.interrupted();
                sleep(waiting, limit.nanos() - System.nanoTime(), virtual);
            }
        }
        parked = null;
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return hasTurn();
    }

    private void sleep(int waiting, long nanos, boolean virtual) {
        try {
            if (virtual) {
                LockSupport.parkNanos(nanos);
            } else {
                turn.sleepWhile(waiting, Math.max(0, nanos));
            }
        } catch (OutOfMemoryError fullHeap) {
            Retry.pause();
        }
    }

    boolean hasTurn() {
        return (turn.get() & HOSTS_TURN) == 0;
    }

    void unpark() {
        LockSupport.unpark(parked);
    }

    /** Has whoever waits here see that the host has ended. */
    void disturb() {
        turn.add(DISTURBED);
        turn.wake();
        unpark();
    }

    int kind() {
        return memory.getInt(KIND);
    }

    long function() {
        return memory.getLong(FUNCTION);
    }

    /** Returns where the rest of a callback's arguments are, in the host. */
    long stack() {
        return memory.getLong(STACK);
    }

    int errno() {
        return memory.getInt(ERRNO);
    }

    void readRegisters(long[] words) {
        for (int i = 0; i < CallPlan.REGISTERS; i++) {
            words[i] = memory.getLong(REGISTERS + i * Long.BYTES);
        }
    }

    /** Tells whether the host, which has ended, had read the latest call. */
    boolean wasRead() {
        return memory.getInt(READ) != 0;
    }

    /** Lets another of the library's threads claim it. */
    void giveBack() {
        new SharedWord(memory, CLAIMED, address + CLAIMED).getAndSet(0);
    }
}
