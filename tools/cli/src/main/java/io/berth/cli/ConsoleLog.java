package io.berth.cli;

import io.berth.commands.Printable;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** Prints the runtime's log. Changes are the result of {@code run}, so they go to standard output; problems do not. */
final class ConsoleLog extends Handler {
    /** Held here because a logger that nobody holds is collected, and forgets its handlers. */
    private static final Logger RUNTIME = Logger.getLogger("io.berth");

    private ConsoleLog() {}

    static void silence() {
        RUNTIME.setUseParentHandlers(false);
    }

    static void show() {
        silence();
        RUNTIME.addHandler(new ConsoleLog());
    }

    @Override
    public void publish(LogRecord record) {
        String message = Printable.line(String.valueOf(record.getMessage()));
        if (record.getLevel().intValue() < Level.WARNING.intValue()) {
            System.out.println(message);
        } else {
            System.err.println("warning: " + message);
        }
        if (record.getThrown() != null) {
            record.getThrown().printStackTrace(System.err);
        }
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}
}
