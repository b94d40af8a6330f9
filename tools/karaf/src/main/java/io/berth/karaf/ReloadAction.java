package io.berth.karaf;

import io.berth.commands.Commands;
import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.Completion;
import org.apache.karaf.shell.api.action.lifecycle.Service;

@Service
@Command(
        scope = BerthAction.SCOPE,
        name = "reload",
        description = "Tries a backend's candidates again, and lets a held upgrade through.")
public final class ReloadAction extends BerthAction {
    @Argument(name = "name", required = true, description = "The backend.")
    @Completion(BackendNames.class)
    String name = "";

    @Override
    void run(Commands commands) throws InterruptedException {
        commands.reload(name);
    }
}
