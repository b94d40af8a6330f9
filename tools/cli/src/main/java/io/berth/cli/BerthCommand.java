package io.berth.cli;

import io.berth.commands.Commands;
import io.berth.commands.call.NativeCall;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ScopeType;

/** The syntax of the command line. Scripts depend on it, so it only ever grows. */
@Command(
        name = "berth",
        description = "Publishes native libraries as OSGi services, and swaps them live.",
        synopsisSubcommandLabel = "COMMAND",
        footer = "%nExit status: 0 done, 1 failed, 2 wrong usage.")
final class BerthCommand {
    private final Container container;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(names = "--version", versionHelp = true, description = "Show the version.")
    boolean version;

    BerthCommand(Container container) {
        this.container = container;
    }

    @Command(description = "Watch the prefixes and serve, printing each change, until stopped.")
    void run(
            @Mixin SettingOptions settings,
            @Option(names = "--bundle", paramLabel = "JAR", description = "Start this bundle too. Repeatable.")
                    @Nullable
                    List<Path> bundles,
            @Option(names = "--no-shell", description = "Do not read shell commands from standard input.")
                    boolean noShell)
            throws IOException, InterruptedException {
        new Server(container).serve(settings.configuration(), Objects.requireNonNullElse(bundles, List.of()), !noShell);
    }

    @Command(description = "List every backend.")
    void list(@Mixin SettingOptions settings, @Option(names = "--json", description = "Print JSON.") boolean json)
            throws IOException, InterruptedException {
        Commands commands = start(settings);
        commands.settle();
        commands.list(json);
    }

    @Command(
            description = "Call a C function, and print its result.",
            footer = "%nExample: berth call blas 'double cblas_dasum(int, double*, int)' 2 [1,-2] 1")
    void call(
            @Mixin SettingOptions settings,
            @Parameters(index = "0", paramLabel = "NAME", description = "The backend.") String name,
            @Parameters(index = "1", paramLabel = "PROTOTYPE", description = "The function, as in its header.")
                    String prototype,
            @Parameters(
                            index = "2..*",
                            paramLabel = "ARG",
                            description = "A number, a string, [1,2,3] or NULL. Put -- before a string like -x.")
                    @Nullable
                    List<String> arguments)
            throws IOException, InterruptedException {
        NativeCall call = NativeCall.parse(prototype, Objects.requireNonNullElse(arguments, List.of()));
        Commands commands = start(settings);
        commands.settle(name);
        commands.call(name, call);
    }

    @Command(description = "Explain a backend. Exit 0 only if it is active.")
    int why(@Mixin SettingOptions settings, @Parameters(paramLabel = "NAME", description = "The backend.") String name)
            throws IOException, InterruptedException {
        Commands commands = start(settings);
        commands.settle(name);
        return commands.why(name) ? ExitCode.OK : ExitCode.SOFTWARE;
    }

    @Command(description = "Print every file that matches, in search order.")
    void find(
            @Mixin SettingOptions settings,
            @Parameters(arity = "1..*", paramLabel = "LIBRARY", description = "A base name or a file name.")
                    List<String> libraries)
            throws IOException, InterruptedException {
        start(settings).find(libraries);
    }

    /** Starts the runtime for one command, which tells the user itself whatever concerns it. */
    private Commands start(SettingOptions settings) throws IOException, InterruptedException {
        ConsoleLog.silence();
        return new Commands(container.startRuntime(settings.configuration()), System.out, System.err);
    }
}
