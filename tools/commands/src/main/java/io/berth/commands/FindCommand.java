package io.berth.commands;

import io.berth.api.BackendException;
import io.berth.api.dto.SearchDTO;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Parameters;

/** Prints every file that matches a library's name, and fails if none does. */
@Command(name = "find", description = "Print every file that matches, in search order.")
final class FindCommand extends BerthCommand {
    @Parameters(arity = "1..*", paramLabel = "LIBRARY", description = "A base name or a file name.")
    List<String> libraries = new ArrayList<>();

    @Override
    int run(Invocation invocation) throws IOException, InterruptedException {
        SearchDTO search = invocation.runtimeToSearch().runtime().find(libraries, List.of());
        if (search.matches.isEmpty()) {
            StringBuilder message = new StringBuilder(Printable.line(String.join(", ", libraries)) + ": not found in:");
            search.searched.forEach(directory -> message.append("\n  ").append(Printable.line(directory)));
            throw new BackendException(message.toString());
        }
        search.matches.forEach(match -> invocation.streams().out().println(Printable.line(match)));
        return ExitCode.OK;
    }
}
