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
@Command(scope = BerthAction.SCOPE, name = "generate", description = "Writes typed Java wrappers for a backend's ops.")
public final class GenerateAction extends WordsAction {
    @Option(name = "--package", description = "Their Java package.")
    @Nullable
    String javaPackage;

    @Option(name = "--out", description = "The source directory.")
    @Nullable
    String directory;

    @Option(name = "--class", description = "Their class's name.")
    @Nullable
    String javaClass;

    @Option(name = "--include", multiValued = true, description = "Only ops that match this glob.")
    @Nullable
    List<String> includes;

    @Option(name = "--exclude", multiValued = true, description = "No ops that match this glob.")
    @Nullable
    List<String> excludes;

    @Option(name = "--catalogue", description = "A file from describe --json, in place of a backend.")
    @Nullable
    String catalogue;

    @Argument(name = "name", multiValued = true, description = "The backend.")
    @Completion(BackendNames.class)
    @Nullable
    List<Object> more;

    @Override
    void run(ShellCommands shell) {
        option("--package", javaPackage);
        option("--out", directory);
        option("--class", javaClass);
        option("--include", includes);
        option("--exclude", excludes);
        option("--catalogue", catalogue);
        shell.generate(words(List.of(), more));
    }
}
