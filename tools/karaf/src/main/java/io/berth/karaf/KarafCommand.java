package io.berth.karaf;

import io.berth.api.BackendException;
import io.berth.api.BackendRuntime;
import io.berth.api.source.SourceInstaller;
import io.berth.commands.Printable;
import io.berth.commands.Shell;
import io.berth.commands.ShellCommand;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.apache.karaf.shell.api.console.Command;
import org.apache.karaf.shell.api.console.CommandLine;
import org.apache.karaf.shell.api.console.Completer;
import org.apache.karaf.shell.api.console.Parser;
import org.apache.karaf.shell.api.console.Session;
import org.apache.karaf.shell.support.CommandException;
import org.apache.karaf.shell.support.completers.StringsCompleter;
import org.jspecify.annotations.Nullable;

/** One of Berth's commands as a command of Karaf's. */
final class KarafCommand implements Command {
    /** Gives the installer of this moment, which comes and goes with its bundle. */
    interface Installers {
        @Nullable
        SourceInstaller current();
    }

    private final ShellCommand command;
    private final BackendRuntime runtime;
    private final Installers installers;

    KarafCommand(ShellCommand command, BackendRuntime runtime, Installers installers) {
        this.command = command;
        this.runtime = runtime;
        this.installers = installers;
    }

    @Override
    public String getScope() {
        return ShellCommand.SCOPE;
    }

    @Override
    public String getName() {
        return command.name();
    }

    @Override
    public String getDescription() {
        return command.description();
    }

    @Override
    public @Nullable Parser getParser() {
        return null;
    }

    @Override
    public Completer getCompleter(boolean scoped) {
        return (session, line, candidates) ->
                new StringsCompleter(completions(session, line, scoped)).complete(session, line, candidates);
    }

    @Override
    public @Nullable Object execute(Session session, List<Object> arguments)
            throws IOException, InterruptedException, CommandException {
        // Karaf points the standard streams at the calling thread's session. Over SSH it drops standard error, so
        // warnings for a person go among the results, as Karaf's own errors do.
        Shell shell =
                new Shell(runtime, installers.current(), session.currentDir(), System.out, System.err, System.out);
        try {
            command.execute(shell, arguments);
            return null;
        } catch (BackendException | IllegalArgumentException e) {
            // Karaf would log any other exception as an error, with its stack trace.
            String message = Printable.text(String.valueOf(e.getMessage()));
            throw new CommandException("Error executing command: " + message, message, e);
        }
    }

    /** Karaf asks every command about every line, including the lines of other commands. */
    private List<String> completions(Session session, CommandLine line, boolean scoped) {
        String qualified = getScope() + ":" + getName();
        int cursor = line.getCursorArgumentIndex();
        if (cursor <= 0) {
            return scoped ? List.of(getName()) : List.of(qualified, getName());
        }
        List<String> words = List.of(line.getArguments());
        if (!qualified.equals(session.resolveCommand(words.get(0)))) {
            return List.of();
        }
        return command.completions(
                runtime,
                words.subList(1, Math.min(cursor, words.size())),
                Objects.requireNonNullElse(line.getCursorArgument(), ""));
    }
}
