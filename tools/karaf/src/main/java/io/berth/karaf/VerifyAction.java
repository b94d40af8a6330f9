package io.berth.karaf;

import io.berth.commands.ShellCommands;
import java.util.List;
import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.Completion;
import org.apache.karaf.shell.api.action.Option;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.jspecify.annotations.Nullable;

@Service
@Command(
        scope = BerthAction.SCOPE,
        name = "verify",
        description = "Checks a backend against the rules of berth.h. This reloads it.")
public final class VerifyAction extends WordsAction {
    @Option(name = "--timeout", description = "The seconds after which a call counts as hung.")
    @Nullable
    String seconds;

    @Argument(name = "name", required = true, description = "The backend.")
    @Completion(BackendNames.class)
    String name = "";

    @Argument(index = 1, name = "options", multiValued = true, description = "Options may also come last.")
    @Nullable
    List<Object> more;

    @Override
    void run(ShellCommands shell) throws InterruptedException {
        option("--timeout", seconds);
        shell.verify(words(List.of(name), more));
    }
}
