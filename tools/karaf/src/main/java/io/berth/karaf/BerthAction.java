package io.berth.karaf;

import io.berth.api.BackendException;
import io.berth.api.BackendRuntime;
import io.berth.commands.Commands;
import io.berth.commands.Printable;
import io.berth.commands.Streams;
import java.io.PrintStream;
import java.util.Objects;
import org.apache.karaf.shell.api.action.Action;
import org.apache.karaf.shell.api.action.lifecycle.Reference;
import org.apache.karaf.shell.support.CommandException;
import org.jspecify.annotations.Nullable;

/** A command whose arguments Karaf has filled in. */
public abstract class BerthAction implements Action {
    static final String SCOPE = "berth";

    @Reference
    @Nullable
    BackendRuntime runtime;

    /** Karaf points the standard streams at the calling thread's session. */
    @Override
    public final @Nullable Object execute() throws InterruptedException, CommandException {
        try {
            run(new Commands(Objects.requireNonNull(runtime), streams()));
            return null;
        } catch (BackendException | IllegalArgumentException e) {
            // Karaf would log any other exception as an error, with its stack trace.
            String message = Printable.text(String.valueOf(e.getMessage()));
            throw new CommandException("Error executing command: " + message, message, e);
        }
    }

    final Streams streams() {
        return new Streams(System.out, warnings(), false);
    }

    /** Karaf prints its own errors among the results, and over SSH it drops standard error. */
    PrintStream warnings() {
        return System.out;
    }

    abstract void run(Commands commands) throws InterruptedException;
}
