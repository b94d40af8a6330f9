package io.berth.commands;

import io.berth.api.BackendException;
import io.berth.api.BackendRuntime;
import io.berth.call.text.TypedPaths;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.TypeConversionException;

/** One of Berth's commands as a shell sees it: a name, a description, a way to run it and a way to complete it. */
public final class ShellCommand {
    /** The scope of every command, as in {@code berth:list}. */
    public static final String SCOPE = "berth";

    private static final String END_OF_OPTIONS = "--";

    private final String name;
    private final String description;

    private ShellCommand(BerthCommand command) {
        name = command.name();
        description = command.description();
    }

    /** Returns every command that works in a shell. */
    public static List<ShellCommand> all() {
        return Commands.all().stream()
                .filter(command -> command.availability() != BerthCommand.Availability.COMMAND_LINE_ONLY)
                .map(ShellCommand::new)
                .toList();
    }

    public String name() {
        return name;
    }

    public String description() {
        return description;
    }

    /** Returns the command's syntax on one line. */
    public String synopsis() {
        return parser().getHelp().synopsis(0).strip().replaceAll("\\s+", " ");
    }

    /**
     * Runs the command, or prints its help if the arguments ask for that.
     *
     * @param arguments as the shell has evaluated them
     * @throws BackendException if the command fails
     * @throws IllegalArgumentException if it is used wrongly
     */
    public void execute(Shell shell, List<?> arguments) throws IOException, InterruptedException {
        CommandLine parser = parser().registerConverter(Path.class, typed -> resolve(shell.directory(), typed));
        BerthCommand command = parser.getCommand();
        ParseResult parsed = parse(
                parser,
                command.adaptShellWords(
                        arguments.stream().map(ShellCommand::word).toList()));
        if (parsed.isUsageHelpRequested()) {
            parser.usage(shell.out());
            return;
        }
        PrintStream warnings = BerthCommand.asksForMachineReadableOutput(parsed) ? shell.err() : shell.warnings();
        try {
            command.run(new ShellInvocation(shell, new Streams(shell.out(), warnings, false)));
        } catch (OutOfMemoryError e) {
            throw new BackendException(OutOfMemory.explain(e, "the container's JVM options"), e);
        }
    }

    /**
     * Returns the options or the names of backends that may come next. The shell picks those that match.
     *
     * @param before the complete words after the command's name
     * @param partial what has been typed of the next word
     */
    public List<String> completions(BackendRuntime runtime, List<String> before, String partial) {
        CommandSpec spec = parser().getCommandSpec();
        if (partial.startsWith("-")) {
            return List.copyOf(spec.optionsMap().keySet());
        }
        int position = 0;
        boolean valueFollows = false;
        for (String word : before) {
            OptionSpec option = valueFollows ? null : spec.optionsMap().get(word);
            if (!valueFollows && !word.startsWith("--")) {
                position++;
            }
            valueFollows = option != null && option.arity().min() > 0;
        }
        int next = position;
        boolean namesBackend = spec.positionalParameters().stream()
                .anyMatch(
                        each -> each.index().contains(next) && each.paramLabel().equals(BerthCommand.BACKEND));
        return namesBackend && !valueFollows
                ? runtime.status().backends.stream()
                        .map(backend -> backend.name)
                        .toList()
                : List.of();
    }

    private CommandLine parser() {
        CommandLine parser = new CommandLine(Commands.all().stream()
                .filter(command -> command.name().equals(name))
                .findFirst()
                .orElseThrow());
        parser.getCommandSpec()
                .addOption(OptionSpec.builder("--help")
                        .usageHelp(true)
                        .description("Show this help.")
                        .build());
        // In a shell, an argument may start with one hyphen. Every option there has two.
        return parser.setCommandName(SCOPE + ":" + name)
                .setUnmatchedOptionsArePositionalParams(true)
                .setExpandAtFiles(false)
                .setColorScheme(CommandLine.Help.defaultColorScheme(Ansi.OFF));
    }

    private ParseResult parse(CommandLine parser, List<String> words) {
        try {
            for (String word : words) {
                if (word.equals(END_OF_OPTIONS)) {
                    break;
                }
                String option = word.replaceFirst("(?s)=.*", "");
                if (option.startsWith("--")
                        && !parser.getCommandSpec().optionsMap().containsKey(option)) {
                    throw new ParameterException(parser, "Unknown option: '" + option + "'");
                }
            }
            return parser.parseArgs(words.toArray(String[]::new));
        } catch (ParameterException e) {
            // The cause is left out, since its message may hold a password.
            throw new IllegalArgumentException(UsageErrors.withoutSecrets(e) + "; usage: " + synopsis());
        }
    }

    private static Path resolve(Path directory, String typed) {
        if (typed.isEmpty()) {
            throw new TypeConversionException("it is empty; write . for the working directory");
        }
        return directory.resolve(TypedPaths.parse(typed));
    }

    /** Returns an argument as text again. Gogo, which Karaf's shell is built on too, makes a list of brackets. */
    private static String word(@Nullable Object value) {
        if (value instanceof Collection<?> items) {
            // Gogo splits at spaces and brackets, and leaves the commas among the items.
            return items.stream()
                    .map(item -> word(item).replaceAll("^,|,$", ""))
                    .filter(item -> !item.isEmpty())
                    .collect(Collectors.joining(",", "[", "]"));
        }
        if (value instanceof Double number && number >= 0x1p63 && number <= 0x1p64) {
            // Gogo makes a double of a list's integer that is too large for a long, which only a uint64 can take.
            throw new IllegalArgumentException(
                    "the shell has rounded a number to " + number + "; put its whole list in quotes");
        }
        return value == null ? "NULL" : value.toString();
    }
}
