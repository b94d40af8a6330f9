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
@Command(scope = BerthAction.SCOPE, name = "call", description = "Calls a C function, or runs an op.")
public final class CallAction extends WordsAction {
    @Option(name = "--attr", multiValued = true, description = "An op's attribute, as KEY=VALUE.")
    @Nullable
    List<String> attributes;

    @Option(name = "--out", multiValued = true, description = "A .npy file for the op's next output.")
    @Nullable
    List<String> files;

    @Argument(name = "name", required = true, description = "The backend.")
    @Completion(BackendNames.class)
    String name = "";

    @Argument(
            index = 1,
            name = "prototype",
            required = true,
            description = "As in 'double cos(double)', or an op's name.")
    String callee = "";

    @Argument(
            index = 2,
            name = "arguments",
            multiValued = true,
            description = "Numbers, strings, [1,2,3], NULL or .npy files.")
    @Nullable
    List<Object> more;

    @Override
    void run(ShellCommands shell) {
        option("--attr", attributes);
        option("--out", files);
        shell.call(words(List.of(name, callee), more));
    }
}
