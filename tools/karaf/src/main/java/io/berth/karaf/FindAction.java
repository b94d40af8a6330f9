package io.berth.karaf;

import io.berth.commands.Commands;
import java.util.List;
import java.util.Objects;
import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.jspecify.annotations.Nullable;

@Service
@Command(scope = BerthAction.SCOPE, name = "find", description = "Prints every file that matches, in search order.")
public final class FindAction extends BerthAction {
    @Argument(name = "libraries", required = true, multiValued = true, description = "Base names or file names.")
    @Nullable
    List<String> libraries;

    @Override
    void run(Commands commands) {
        commands.find(Objects.requireNonNull(libraries));
    }
}
