package io.berth.karaf;

import io.berth.commands.Commands;
import io.berth.commands.ShellWords;
import io.berth.commands.call.NativeCall;
import java.util.List;
import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.Completion;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.jspecify.annotations.Nullable;

@Service
@Command(scope = BerthAction.SCOPE, name = "call", description = "Calls a C function in the container's process.")
public final class CallAction extends BerthAction {
    @Argument(name = "name", required = true, description = "The backend.")
    @Completion(BackendNames.class)
    String name = "";

    @Argument(index = 1, name = "prototype", required = true, description = "As in 'double cos(double)'.")
    String prototype = "";

    @Argument(index = 2, name = "arguments", multiValued = true, description = "Numbers, strings, [1,2,3] or NULL.")
    @Nullable
    List<Object> arguments;

    @Override
    void run(Commands commands) {
        commands.call(name, NativeCall.parse(prototype, arguments == null ? List.of() : ShellWords.of(arguments)));
    }
}
