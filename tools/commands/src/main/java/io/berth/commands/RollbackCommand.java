package io.berth.commands;

import io.berth.api.BackendRuntime;
import io.berth.api.dto.BackendDTO;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Parameters;

/** Goes back to a backend's previous generation, and prints which one is active afterwards. */
@Command(name = "rollback", description = "Go back to a backend's previous generation, until its files change.")
final class RollbackCommand extends BerthCommand {
    @Parameters(index = "0", paramLabel = BACKEND, description = "The backend.")
    String name = "";

    @Override
    Availability availability() {
        return Availability.SHELL_ONLY;
    }

    @Override
    int run(Invocation invocation) throws IOException, InterruptedException {
        BackendRuntime runtime = invocation.runtimeToUse(name).runtime();
        runtime.rollback(name);
        BackendDTO backend = runtime.status(name);
        invocation.streams().out().println(Explanation.headline(backend));
        Explanation.ofClients(backend).forEach(invocation.streams().out()::println);
        // A range that the earlier version does not fit stays where it was.
        runtime.status().backends.stream()
                .filter(range -> range.name.startsWith(name + "@"))
                .forEach(range -> invocation.streams().out().println(Explanation.headline(range)));
        return ExitCode.OK;
    }
}
