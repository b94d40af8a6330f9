package io.berth.impl.load.isolated;

import io.berth.api.BackendCrashedException;
import io.berth.api.BackendException;
import io.berth.impl.call.link.CallPlan;
import io.berth.impl.call.op.SharedHeap;
import io.berth.impl.support.Background;
import io.berth.impl.support.Deadline;
import io.berth.impl.support.Gate;
import io.berth.impl.support.Retry;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The memory through which calls and callbacks pass between the container and one host, as {@code protocol.h} lays it out.
 *
 * <p>It is open until the host has ended, and is given back when the last thread has left it. No caller returns while its call
 * could still be running.
 */
final class Exchange {
    private static final int MAILBOXES = 16_384;
    private static final int FIRST_OF_THE_LIBRARY = MAILBOXES / 2;

    // The offsets of the fields.
    private static final int BELL = 0;
    private static final int PROGRESS = 4;
    private static final int RUNG = 2048;
    private static final int FIRST_MAILBOX = 4096;
    private static final int BYTES = FIRST_MAILBOX + MAILBOXES * Mailbox.BYTES;

    // The bits of the host's progress.
    private static final int LINKED = 1;
    private static final int CALLED_EXIT = 2;

    /** What an exchange needs of the process at its other end. */
    interface Peer {
        /** Has the host start a thread for a mailbox. */
        void orderThread(int mailbox);

        /** Returns when a call that begins now must have returned. */
        Deadline limitOfACall();

        /** Kills the host. Its end follows. */
        void kill(String why);

        /** Explains the host's end to a caller. */
        BackendCrashedException ended(boolean callWasRead);

        /** Runs a callback, and leaves its result in the registers. */
        void answer(long function, long[] registers, long stack);
    }

    private final String backend;
    private final Peer peer;
    private final SharedHeap heap;
    private final long address;
    private final SharedWord bell;
    private final ByteBuffer header;
    private final Map<Integer, Mailbox> mailboxes = new ConcurrentHashMap<>();
    private final Callers callers = new Callers(FIRST_OF_THE_LIBRARY, this::mailbox);
    private final Gate users = new Gate();

    Exchange(String backend, SharedHeap heap, Peer peer) {
        this.backend = backend;
        this.heap = heap;
        this.peer = peer;
        address = heap.allocateZeroed(BYTES);
        header = heap.view(address, FIRST_MAILBOX);
        bell = new SharedWord(header, BELL, address + BELL);
        users.whenDrained(() -> heap.free(address, BYTES));
    }

    long address() {
        return address;
    }

    private Mailbox mailbox(int number) {
        long at = address + FIRST_MAILBOX + (long) number * Mailbox.BYTES;
        return mailboxes.computeIfAbsent(
                number, unused -> new Mailbox(number, at, heap.view(at, Mailbox.BYTES), () -> !users.isOpen()));
    }

    /** Takes the words of a {@link CallPlan}, and leaves the result in them. Returns {@code errno}. */
    int call(long function, long[] words) {
        if (!users.tryEnter()) {
            throw peer.ended(false);
        }
        int stackWords = words.length - CallPlan.REGISTERS;
        long stackBytes = (long) stackWords * Long.BYTES;
        long largeStack = 0;
        try {
            if (stackWords > Mailbox.MAX_STACK_WORDS) {
                largeStack = heap.allocate(stackBytes);
                heap.view(largeStack, (int) stackBytes).asLongBuffer().put(words, CallPlan.REGISTERS, stackWords);
            }
            return callOnALine(function, words, largeStack);
        } finally {
            if (largeStack != 0) {
                heap.free(largeStack, stackBytes);
            }
            users.exit();
        }
    }

    private int callOnALine(long function, long[] words, long largeStack) {
        Deadline own = peer.limitOfACall();
        Callers.Line line = callers.enter(own);
        if (line == null) {
            throw new BackendException("backend " + backend + " has had the limit of " + FIRST_OF_THE_LIBRARY
                    + " calls running for as long as this call may take");
        }
        // A call from a callback is a part of the call that has led to it.
        Deadline outer = line.limit;
        Deadline limit = outer == null ? own : own.orSooner(outer);
        try {
            line.limit = limit;
            line.mailbox.sendCall(function, words, largeStack);
            if (!line.hasThread) {
                line.hasThread = true;
                peer.orderThread(line.mailbox.number());
            }
            awaitReturn(line, limit);
            line.mailbox.readRegisters(words);
            return line.mailbox.errno();
        } catch (Error e) {
            // Nobody is left to take the answer, and the call's arguments are about to be freed.
            peer.kill("was killed, because a caller met an error in the middle of a call");
            throw e;
        } finally {
            line.limit = outer;
            callers.leave(line);
        }
    }

    private void awaitReturn(Callers.Line line, Deadline limit) {
        Mailbox mailbox = line.mailbox;
        boolean calledBack = false;
        while (mailbox.awaitTurn(limit, line.virtual)) {
            if (mailbox.kind() == Mailbox.RETURN) {
                return;
            } else if (mailbox.kind() == Mailbox.NO_THREAD) {
                line.hasThread = false;
                throw new BackendException(
                        "the process of backend " + backend + " cannot start a thread for this call (errno "
                                + mailbox.errno() + "); give it a smaller stack, or allow more threads");
            } else if (limit.hasPassed()) {
                break;
            }
            calledBack = true;
            answer(mailbox);
        }
        if (users.isOpen()) {
            peer.kill("was killed, because a call did not return within its limit");
            while (users.isOpen()) {
                Retry.pause();
            }
        }
        throw peer.ended(calledBack || mailbox.wasRead() || limit.hasPassed());
    }

    private void answer(Mailbox mailbox) {
        long[] registers = new long[CallPlan.REGISTERS];
        mailbox.readRegisters(registers);
        try {
            peer.answer(mailbox.function(), registers, mailbox.stack());
        } catch (BackendCrashedException gone) {
            // The wait that follows sees the host's end.
        }
        mailbox.send(Mailbox.RETURN, registers);
    }

    /** Starts the thread that answers the bell: it wakes virtual threads, and starts one thread for each of the library's. */
    void listen() {
        Runnable answerBell = this::answerBell;
        start("berth-bell-" + backend, () -> Retry.untilDone(answerBell));
    }

    private void answerBell() {
        for (int rings = bell.get(); users.isOpen(); rings = bell.get()) {
            for (int first = 0; first < MAILBOXES; first += Integer.SIZE) {
                int offset = RUNG + first / Byte.SIZE;
                if (header.getInt(offset) != 0) {
                    answerBell(first, new SharedWord(header, offset, address + offset));
                }
            }
            bell.sleepWhile(rings, Deadline.untilWoken().remaining().toNanos());
        }
    }

    /** A bit is cleared only once all is at hand for its mailbox, so that a full heap loses none. */
    private void answerBell(int first, SharedWord bits) {
        for (int rung = bits.get(); rung != 0; rung = bits.get()) {
            int number = first + Integer.numberOfTrailingZeros(rung);
            Mailbox mailbox = mailbox(number);
            Runnable answer = number < FIRST_OF_THE_LIBRARY
                    ? mailbox::unpark
                    : () -> start("berth-callback-" + backend, () -> serve(mailbox));
            bits.add(-Integer.lowestOneBit(rung));
            Retry.untilDone(answer);
        }
    }

    /** Runs the callbacks of one of the library's threads until that ends. */
    private void serve(Mailbox mailbox) {
        boolean ended = false;
        try {
            Runnable leave = callers.join(mailbox);
            while (users.isOpen() && !ended) {
                if (mailbox.awaitTurn(Deadline.untilWoken(), false)) {
                    ended = mailbox.kind() == Mailbox.END;
                    if (!ended) {
                        answer(mailbox);
                    }
                }
            }
            leave.run();
            mailbox.giveBack();
        } finally {
            if (!ended && users.isOpen()) {
                peer.kill("was killed, because the thread for its callbacks met an error");
            }
        }
    }

    private void start(String name, Runnable task) {
        Thread thread = Background.newThread(name, () -> {
            if (users.tryEnter()) {
                try {
                    task.run();
                } finally {
                    users.exit();
                }
            }
        });
        thread.start();
    }

    /** Only the host's watcher calls this and the next three, and not after {@link #close}. */
    void trim() {
        callers.trim();
    }

    /** Tells whether the loader has linked the host to its library. */
    boolean wasLinked() {
        return (header.getInt(PROGRESS) & LINKED) != 0;
    }

    boolean calledExit() {
        return (header.getInt(PROGRESS) & CALLED_EXIT) != 0;
    }

    /** Wakes all who wait for the host, which has ended. */
    void close() {
        Runnable wakeAll = () -> mailboxes.values().forEach(Mailbox::disturb);
        if (users.tryEnter()) {
            users.close();
            Retry.untilDone(wakeAll);
            bell.add(1);
            bell.wake();
            users.exit();
        }
    }
}
