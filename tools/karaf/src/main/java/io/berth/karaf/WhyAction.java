package io.berth.karaf;

import io.berth.commands.Commands;
import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.Completion;
import org.apache.karaf.shell.api.action.lifecycle.Service;

@Service
@Command(
        scope = BerthAction.SCOPE,
        name = "why",
        description = "Explains a backend: each place searched, and each candidate's fate.")
public final class WhyAction extends BerthAction {
    @Argument(name = "name", required = true, description = "The backend.")
    @Completion(BackendNames.class)
    String name = "";

    @Override
    void run(Commands commands) {
        commands.why(name);
    }
}
