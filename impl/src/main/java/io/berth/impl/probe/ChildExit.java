package io.berth.impl.probe;

import java.util.Arrays;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How a child JVM has ended.
 *
 * @param calledExit whether it went through {@code exit}, which a status cannot tell from a signal
 * @param printed the end of its output
 */
public record ChildExit(int status, boolean calledExit, String printed) {
    /** The line with which a JVM starts to report a fault. */
    public static final String BANNER = "# A fatal error has been detected";

    static final Map<Integer, String> SIGNALS = Map.of(
            4, "SIGILL", 5, "SIGTRAP", 6, "SIGABRT", 7, "SIGBUS", 8, "SIGFPE", 9, "SIGKILL", 11, "SIGSEGV", 15,
            "SIGTERM", 31, "SIGSYS");

    /** A shell's convention, which {@link Process} follows. */
    private static final int KILLED_BY_SIGNAL = 128;

    private static final int SIGKILL = 9;
    private static final int SIGTERM = 15;
    private static final int LAST_SIGNAL = 64;

    /** Windows ends a process with the code of its exception. Those of errors have this first byte. */
    private static final int WINDOWS_ERROR = 0xc0;

    /** The JVM catches faults, prints a banner that names the signal, and exits. */
    private static final Pattern JVM_BANNER =
            Pattern.compile("#\\R" + BANNER + ".*?#\\s+(SIG[A-Z]+|EXCEPTION_[A-Z_]+) ", Pattern.DOTALL);

    private static final Pattern FRAME = Pattern.compile("# Problematic frame:\\R# (.*)");

    /** Returns the signals that a JVM raises and handles in normal work. */
    public static IntStream faultSignals() {
        return Arrays.stream(LinuxChild.JVM_SIGNALS);
    }

    /** Returns the name of what ended it, or null if it exited. */
    public @Nullable String signal() {
        Matcher banner = JVM_BANNER.matcher(printed);
        if (banner.find()) {
            return banner.group(1);
        }
        if (status >>> 24 == WINDOWS_ERROR) {
            return "exception 0x" + Integer.toHexString(status);
        }
        int number = status - KILLED_BY_SIGNAL;
        return calledExit || number < 1 || number > LAST_SIGNAL
                ? null
                : SIGNALS.getOrDefault(number, "signal " + number);
    }

    /** Tells whether another process ended it, as the kernel does when memory runs out. */
    public boolean wasKilled() {
        return !calledExit && (status == KILLED_BY_SIGNAL + SIGKILL || status == KILLED_BY_SIGNAL + SIGTERM);
    }

    /** Returns what the library printed, and of the JVM's banner only where the fault was. */
    public String output() {
        Matcher banner = JVM_BANNER.matcher(printed);
        if (!banner.find()) {
            return printed.strip();
        }
        Matcher frame = FRAME.matcher(printed);
        return (printed.substring(0, banner.start()) + (frame.find() ? "at " + frame.group(1) : "")).strip();
    }
}
