package io.berth.karaf;

import io.berth.commands.Commands;
import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.Completion;
import org.apache.karaf.shell.api.action.lifecycle.Service;

@Service
@Command(
        scope = BerthAction.SCOPE,
        name = "rollback",
        description = "Goes back to a backend's previous generation, until its files change.")
public final class RollbackAction extends BerthAction {
    @Argument(name = "name", required = true, description = "The backend.")
    @Completion(BackendNames.class)
    String name = "";

    @Override
    void run(Commands commands) throws InterruptedException {
        commands.rollback(name);
    }
}
