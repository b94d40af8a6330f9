package io.berth.commands;

import io.berth.api.dto.BackendDTO;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Parameters;

/** Prints where a backend was looked for, and what became of each candidate. */
@Command(name = "why", description = "Explain a backend. Exit 0 only if it is active.")
final class WhyCommand extends BerthCommand {
    @Parameters(index = "0", paramLabel = BACKEND, description = "The backend.")
    String name = "";

    @Override
    int run(Invocation invocation) throws IOException, InterruptedException {
        RuntimeClient client = invocation.runtimeToExplain(name);
        client.settleBriefly(name);
        BackendDTO backend = client.runtime().status(name);
        client.explain(backend).forEach(invocation.streams().out()::println);
        return backend.state == BackendDTO.State.ACTIVE ? ExitCode.OK : ExitCode.SOFTWARE;
    }
}
