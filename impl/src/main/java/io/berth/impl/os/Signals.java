package io.berth.impl.os;

/** Linux's signals, as x86-64 and aarch64 number them. */
public final class Signals {
    public static final int LAST = 64;
    public static final int SIGPIPE = 13;

    private static final String[] NAMES =
            ("HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT CHLD CONT STOP TSTP"
                            + " TTIN TTOU URG XCPU XFSZ VTALRM PROF WINCH IO PWR SYS")
                    .split(" ", -1);

    private Signals() {}

    public static String nameOf(int signal) {
        return signal >= 1 && signal <= NAMES.length ? "SIG" + NAMES[signal - 1] : "signal " + signal;
    }

    /** Tells whether it is SIGILL, SIGBUS, SIGFPE or SIGSEGV, which a JVM raises and handles in normal work. */
    public static boolean isFault(int signal) {
        return signal == 4 || signal == 7 || signal == 8 || signal == 11;
    }
}
