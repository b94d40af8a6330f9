package io.berth.cli;

import io.berth.commands.Printable;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.Scanner;
import org.apache.felix.service.command.CommandProcessor;
import org.apache.felix.service.command.CommandSession;
import org.apache.felix.service.command.Converter;
import org.apache.felix.service.command.Function;

/**
 * Feeds standard input to a Gogo session. Gogo's own console would stop the framework at the end of input, prompt into
 * a log file, print errors among the results, and decode every byte as a character.
 */
final class ShellReader {
    private final CommandSession session;
    private final boolean terminal = isTerminal();

    private ShellReader(CommandSession session) {
        this.session = session;
    }

    /** Only Java 22 to 24 have a console without a terminal, and then prompt in vain. */
    @SuppressWarnings("SystemConsoleNull")
    static boolean isTerminal() {
        return System.console() != null;
    }

    static void start(CommandProcessor processor, Runnable exit) {
        CommandSession session = processor.createSession(
                InputStream.nullInputStream(),
                new FileOutputStream(FileDescriptor.out),
                new FileOutputStream(FileDescriptor.err));
        session.put("SCOPE", "berth:gogo:*");
        session.put("exit", (Function) (unusedSession, unusedArguments) -> {
            exit.run();
            return null;
        });
        Thread thread = new Thread(new ShellReader(session)::readAll, "berth-shell");
        thread.setDaemon(true);
        thread.start();
    }

    private void readAll() {
        // A scanner takes a failed read for the end of input, which is what it means here.
        Scanner lines = new Scanner(new FileInputStream(FileDescriptor.in), Charset.defaultCharset());
        if (terminal) {
            System.out.println("This is a Gogo shell. Try list, why NAME, help or exit.");
        }
        for (prompt(); lines.hasNextLine(); prompt()) {
            execute(lines.nextLine());
        }
        if (terminal) {
            System.out.println("\nThe shell has ended. Still serving.");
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
        } catch (Exception e) {
            System.err.println("error: " + Printable.text(e.getMessage() == null ? e.toString() : e.getMessage()));
        }
    }
}
