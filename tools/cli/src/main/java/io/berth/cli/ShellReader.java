package io.berth.cli;

import io.berth.commands.Printable;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import org.apache.felix.service.command.CommandProcessor;
import org.apache.felix.service.command.CommandSession;
import org.apache.felix.service.command.Converter;
import org.apache.felix.service.command.Function;
import org.jspecify.annotations.Nullable;

/**
 * Runs the lines of standard input in a Gogo session. Gogo's own console would stop the framework at the end of input, prompt into
 * a log file, print errors among the results, and decode every byte as a character.
 */
final class ShellReader {
    private static final long PAUSE_MILLIS = 100;

    private final CommandSession session;
    private final boolean terminal = isTerminal();

    private final BufferedReader input =
            new BufferedReader(new InputStreamReader(new FileInputStream(FileDescriptor.in), Charset.defaultCharset()));

    ShellReader(CommandProcessor processor, Runnable exit) {
        session = processor.createSession(
                InputStream.nullInputStream(),
                new FileOutputStream(FileDescriptor.out),
                new FileOutputStream(FileDescriptor.err));
        session.put("SCOPE", "berth:gogo:*");
        session.put("exit", (Function) (unusedSession, unusedArguments) -> {
            exit.run();
            return null;
        });
    }

    /** Only Java 22 to 24 have a console without a terminal, and then prompt in vain. */
    @SuppressWarnings("SystemConsoleNull")
    static boolean isTerminal() {
        return System.console() != null;
    }

    /** Starts reading on a new thread. Returns false if the JVM has no memory or no thread for that at present. */
    boolean tryStart() {
        try {
            Thread thread = new Thread(this::readAll, "berth-shell");
            thread.setDaemon(true);
            thread.start();
            return true;
        } catch (OutOfMemoryError e) {
            return false;
        }
    }

    private void readAll() {
        boolean failed = false;
        boolean greeted = !terminal;
        while (true) {
            try {
                if (failed) {
                    Thread.sleep(PAUSE_MILLIS);
                }
                failed = false;
                if (!greeted) {
                    System.out.println("This is a Gogo shell. Try list, why NAME, help or exit.");
                    greeted = true;
                }
                if (!runNextLine()) {
                    return;
                }
            } catch (Throwable e) {
                // The heap may be full, so this block must not allocate or print. The operator still needs the shell.
                failed = true;
            }
        }
    }

    /** Returns false at the end of input. */
    private boolean runNextLine() {
        prompt();
        String line = readLine();
        if (line != null) {
            execute(line);
        } else if (terminal) {
            System.out.println("\nThe shell has ended. Still serving.");
        }
        return line != null;
    }

    private @Nullable String readLine() {
        try {
            return input.readLine();
        } catch (IOException e) {
            // A background job's read of the terminal fails, which ends its input.
            return null;
        }
    }

    private void prompt() {
        if (terminal) {
            System.out.print("g! ");
            System.out.flush();
        }
    }

    private void execute(String line) {
        try {
            Object result = session.execute(line);
            if (result != null) {
                System.out.println(
                        Printable.text(session.format(result, Converter.INSPECT).toString()));
            }
        } catch (Exception | Error e) {
            System.err.println("error: " + Printable.text(e.getMessage() == null ? e.toString() : e.getMessage()));
        }
    }
}
