package io.berth.commands;

import io.berth.api.dto.BackendDTO;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Parameters;

/** Tries a backend's candidates again, and prints which one is active afterwards. It fails if none is. */
@Command(
        name = "reload",
        description = "Try a backend's candidates again, let a held upgrade through, and move its clients.")
final class ReloadCommand extends BerthCommand {
    @Parameters(index = "0", paramLabel = BACKEND, description = "The backend.")
    String name = "";

    @Override
    Availability availability() {
        return Availability.SHELL_ONLY;
    }

    @Override
    int run(Invocation invocation) throws IOException, InterruptedException {
        RuntimeClient client = invocation.runtimeToUse(name);
        client.runtime().reload(name);
        client.settle(name);
        BackendDTO backend = client.runtime().status(name);
        if (backend.state != BackendDTO.State.ACTIVE) {
            throw client.unavailable(name);
        }
        invocation.streams().out().println(Explanation.headline(backend));
        Explanation.ofClients(backend).forEach(invocation.streams().out()::println);
        if (backend.reason != null) {
            client.warn(backend.reason);
        }
        return ExitCode.OK;
    }
}
