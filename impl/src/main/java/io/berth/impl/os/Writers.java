package io.berth.impl.os;

import java.nio.file.Path;
import java.util.Set;

/** Asks Linux whether a file is still being written. */
public final class Writers {
    /** What the kernel says of a file. It tells only the file's owner, and only of a local file. */
    public enum Answer {
        OPEN,
        CLOSED,
        UNKNOWN
    }

    private static final int READ_NONBLOCKING_CLOSE_ON_EXEC = 0x80800;
    private static final int F_SETSIG = 10;
    private static final int F_SETLEASE = 1024;
    private static final long F_RDLCK = 0;
    private static final long F_UNLCK = 2;
    private static final long SIGURG = 23;
    private static final int EAGAIN = 11;
    private static final int SEEK_HOLE = 4;
    private static final int STATFS_WORDS = 32;

    /** NFS, CIFS and SMB2 refuse a lease that their server has not granted, whether or not anyone writes. */
    private static final Set<Integer> REMOTE = Set.of(0x6969, 0xff534d42, 0xfe534d42);

    private Writers() {}

    /** The kernel grants a read lease only on a file that no process has open or mapped for writing. */
    public static Answer of(Path file) {
        int descriptor = open(file);
        if (descriptor < 0) {
            return Answer.UNKNOWN;
        }
        try {
            // A writer who comes during the lease raises a signal here, and the usual one would end the JVM.
            if (isRemote(descriptor) || (int) Libc.call("fcntl", descriptor, F_SETSIG, SIGURG) != 0) {
                return Answer.UNKNOWN;
            }
            if ((int) Libc.call("fcntl", descriptor, F_SETLEASE, F_RDLCK) != 0) {
                return Libc.errno() == EAGAIN ? Answer.OPEN : Answer.UNKNOWN;
            }
            // Closing would not end it if a child that is being started has the descriptor too.
            Libc.call("fcntl", descriptor, F_SETLEASE, F_UNLCK);
            return Answer.CLOSED;
        } finally {
            Libc.call("close", descriptor);
        }
    }

    /** Tells whether a part of a file has a block that was never written. */
    public static boolean hasHole(Path file, long offset, long bytes) {
        int descriptor = open(file);
        if (descriptor < 0) {
            return false;
        }
        long hole = Libc.call("lseek", descriptor, offset, SEEK_HOLE);
        Libc.call("close", descriptor);
        return hole >= 0 && hole < offset + bytes;
    }

    private static int open(Path file) {
        return (int) Libc.call("open", Libc.terminated(file.toString()), READ_NONBLOCKING_CLOSE_ON_EXEC);
    }

    private static boolean isRemote(int descriptor) {
        long[] statistics = new long[STATFS_WORDS];
        return (int) Libc.call("fstatfs", descriptor, statistics) != 0 || REMOTE.contains((int) statistics[0]);
    }
}
