package io.berth.impl.os;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * The ways in which this process can enter code that nobody calls: threads and thread-key destructors.
 *
 * <p>Threads and keys are read from glibc's own tables, by the descriptions that it exports for debuggers since 2.34.
 * Memory is read through the kernel, so a thread that exits meanwhile cannot cause a fault.
 */
public final class Hooks {
    private static final int KEYS = 1024;
    private static final int KEY_BYTES = 16;

    /** The system call's number, or zero where it is not known: another call in its place could write anywhere. */
    private static final long GET_ROBUST_LIST = switch (System.getProperty("os.arch")) {
        case "amd64" -> 274;
        case "aarch64", "riscv64", "loongarch64" -> 100;
        default -> 0;
    };

    /** How long a thread may be seen starting or ending before it counts as unreadable. */
    private static final long TRANSITION_NANOS = 200_000_000;

    private Hooks() {}

    /** What enters the code. */
    public enum Kind {
        THREAD("a thread"),
        KEY("a thread-key destructor");

        private final String words;

        Kind(String words) {
            this.words = words;
        }
    }

    /** The address of a thread's start routine, or of a destructor. */
    public record Hook(Kind kind, long address) {
        /** Names the hook, if it is in one of these mappings, alike in every process and every copy of the file. */
        public Optional<String> nameIn(Mappings mappings) {
            return mappings.at(address)
                    .map(region -> kind.words + " at " + region.fileName() + "+0x"
                            + Long.toHexString(address - region.start() + region.offset()));
        }

        /** Spelled out, because linking a record's own takes a tenth of a probe's time. */
        @Override
        public boolean equals(Object other) {
            return other instanceof Hook hook && hook.kind == kind && hook.address == address;
        }

        @Override
        public int hashCode() {
            return Long.hashCode(address);
        }
    }

    /** Returns all hooks of a kind, or nothing if this C library or kernel does not tell. */
    public static Optional<Set<Hook>> read(Kind kind) {
        if (Platform.current() != Platform.LINUX) {
            return Optional.empty();
        }
        try (RandomAccessFile memory = new RandomAccessFile("/proc/self/mem", "r")) {
            return switch (kind) {
                case THREAD -> threads(memory);
                case KEY -> keys(memory);
            };
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    private static Optional<Set<Hook>> keys(RandomAccessFile memory) throws IOException {
        long table = Libc.symbol(0, "__pthread_keys");
        if (table == 0) {
            return Optional.empty();
        }
        byte[] keys = read(memory, table, KEYS * KEY_BYTES);
        Set<Hook> hooks = new HashSet<>();
        for (int key = 0; key < keys.length; key += KEY_BYTES) {
            // The sequence number is odd while the key is in use.
            if ((word(keys, key) & 1) != 0) {
                hooks.add(new Hook(Kind.KEY, word(keys, key + Long.BYTES)));
            }
        }
        return Optional.of(hooks);
    }

    /** The kernel knows each thread's list of robust mutexes, which lies at a fixed place in glibc's record of it. */
    private static Optional<Set<Hook>> threads(RandomAccessFile memory) throws IOException {
        long description = Libc.symbol(0, "_thread_db_pthread_start_routine");
        long syscall = Libc.symbol(0, "syscall");
        long ownList = GET_ROBUST_LIST == 0 ? 0 : robustList(syscall, 0);
        if (description == 0 || ownList == 0) {
            return Optional.empty();
        }
        // Three 32-bit numbers: size, count, offset.
        long routineOffset = word(read(memory, description + Integer.BYTES, Long.BYTES), 0) >>> Integer.SIZE;
        long listOffset = ownList - Libc.call(Libc.symbol(0, "pthread_self"));
        Set<Hook> hooks = new HashSet<>();
        long giveUp = System.nanoTime() + TRANSITION_NANOS;
        for (File task : Objects.requireNonNullElse(new File("/proc/self/task").listFiles(), new File[0])) {
            while (task.exists()) {
                long list = robustList(syscall, Long.parseLong(task.getName()));
                try {
                    if (list != 0) {
                        hooks.add(new Hook(
                                Kind.THREAD, word(read(memory, list - listOffset + routineOffset, Long.BYTES), 0)));
                        break;
                    }
                } catch (IOException e) {
                    // Its stack has just been unmapped.
                }
                if (System.nanoTime() - giveUp > 0) {
                    return Optional.empty();
                }
                Thread.onSpinWait();
            }
        }
        return Optional.of(hooks);
    }

    private static long robustList(long syscall, long thread) {
        byte[] head = new byte[Long.BYTES];
        return Libc.call(syscall, GET_ROBUST_LIST, thread, head, new byte[Long.BYTES]) == 0 ? word(head, 0) : 0;
    }

    private static byte[] read(RandomAccessFile memory, long address, int size) throws IOException {
        byte[] bytes = new byte[size];
        memory.seek(address);
        memory.readFully(bytes);
        return bytes;
    }

    private static long word(byte[] bytes, int offset) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder()).getLong(offset);
    }
}
