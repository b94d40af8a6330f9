package io.berth.karaf;

import io.berth.commands.Commands;
import io.berth.commands.ShellCommands;
import io.berth.commands.ShellWords;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.apache.karaf.shell.api.action.lifecycle.Reference;
import org.apache.karaf.shell.api.console.Session;
import org.jspecify.annotations.Nullable;

/**
 * A command whose options may follow its arguments, as on the command line. Karaf fills in only those that come first,
 * so everything is put back into words for the shared syntax to read.
 */
public abstract class WordsAction extends BerthAction {
    @Reference
    @Nullable
    Session session;

    private final List<Object> words = new ArrayList<>();

    @Override
    final void run(Commands commands) throws InterruptedException {
        run(new ShellCommands(
                commands, streams(), Objects.requireNonNull(session).currentDir()));
    }

    abstract void run(ShellCommands shell) throws InterruptedException;

    /** Adds an option as often as it was given. */
    final void option(String name, @Nullable Object value) {
        if (value instanceof Collection<?> values) {
            values.forEach(each -> option(name, each));
        } else if (value instanceof String text) {
            words.add(name + "=" + text);
        } else if (value instanceof Boolean given && given) {
            words.add(name);
        }
    }

    /** Returns the arguments that were given, and then the options. */
    final ShellWords words(List<?> first, @Nullable List<?> more) {
        List<Object> all = new ArrayList<>(first);
        all.addAll(more == null ? List.of() : more);
        all.addAll(words);
        return new ShellWords(all);
    }
}
