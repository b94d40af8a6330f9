package io.berth.impl.os;

/** The calls of Linux for which glibc may have no function, with their numbers on x86-64 and on the newer processors. */
public enum SystemCall {
    FUTEX(202, 98),
    MEMFD_CREATE(319, 279),
    MEMBARRIER(324, 283);

    private static final long SYSCALL = Libc.symbol(0, "syscall");

    private final long number;

    SystemCall(long onAmd64, long generic) {
        number = System.getProperty("os.arch").equals("amd64") ? onAmd64 : generic;
    }

    /** Takes {@code long}s, and arrays for pointers. */
    public long make(Object... arguments) {
        Object[] all = new Object[arguments.length + 1];
        all[0] = number;
        System.arraycopy(arguments, 0, all, 1, arguments.length);
        return Libc.call(SYSCALL, all);
    }
}
