package io.berth.commands;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

/** Runs Berth until the process is told to stop. */
@Command(name = "run", description = "Watch the prefixes and serve, printing each change, until stopped.")
final class RunCommand extends BerthCommand {
    @Option(names = "--bundle", paramLabel = "JAR", description = "Start this bundle too. Repeatable.")
    List<Path> bundles = new ArrayList<>();

    @Option(names = "--no-shell", description = "Do not read shell commands from standard input.")
    boolean noShell;

    @Override
    Availability availability() {
        return Availability.COMMAND_LINE_ONLY;
    }

    @Override
    int run(Invocation invocation) throws IOException, InterruptedException {
        CommandLineInvocation commandLine = invocation.requireCommandLine("run");
        commandLine.settings().warnOfLibraryDirectories();
        commandLine.launcher().serve(commandLine.settings().configuration(), bundles, !noShell);
        return ExitCode.OK;
    }
}
