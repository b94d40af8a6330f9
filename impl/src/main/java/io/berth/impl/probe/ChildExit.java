package io.berth.impl.probe;

import io.berth.impl.os.Signals;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How a probe's JVM or a host has ended.
 *
 * @param calledExit whether it went through {@code exit}, which a status cannot tell from a signal
 * @param printed the end of its output
 */
public record ChildExit(int status, boolean calledExit, String printed) {
    /** The line with which a JVM starts to report a fault. */
    private static final String BANNER = "# A fatal error has been detected";

    /** A shell's convention, which {@link Process} follows. */
    private static final int KILLED_BY_SIGNAL = 128;

    private static final int SIGKILL = 9;
    private static final int SIGTERM = 15;

    /** Windows ends a process with the code of its exception. Those of errors have this first byte. */
    private static final int WINDOWS_ERROR = 0xc0;

    /** The JVM catches faults, prints a banner that names the signal, and exits. */
    private static final Pattern JVM_BANNER =
            Pattern.compile("#\\R" + BANNER + ".*?#\\s+(SIG[A-Z]+|EXCEPTION_[A-Z_]+) ", Pattern.DOTALL);

    private static final Pattern FRAME = Pattern.compile("# Problematic frame:\\R# (.*)");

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
        return calledExit || number < 1 || number > Signals.LAST ? null : Signals.nameOf(number);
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
