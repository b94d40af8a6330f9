package io.berth.karaf;

import io.berth.api.source.SourceInstaller;
import io.berth.commands.ShellCommands;
import java.util.List;
import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.Option;
import org.apache.karaf.shell.api.action.lifecycle.Reference;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.jspecify.annotations.Nullable;

@Service
@Command(
        scope = BerthAction.SCOPE,
        name = "install",
        description = "Fetches, unpacks or builds a source into a prefix.")
public final class InstallAction extends WordsAction {
    @Option(name = "--into", description = "The prefix.")
    @Nullable
    String prefix;

    @Option(name = "--list", description = "List what is installed there.")
    boolean list;

    @Option(name = "--json", description = "Print that list as JSON.")
    boolean json;

    @Option(name = "--remove", description = "Remove the installation of this name.")
    @Nullable
    String removal;

    @Argument(name = "source", multiValued = true, description = "The source, in quotes.")
    @Nullable
    List<Object> more;

    @Reference(optional = true)
    @Nullable
    SourceInstaller installer;

    @Override
    void run(ShellCommands shell) throws InterruptedException {
        option("--into", prefix);
        option("--list", list);
        option("--json", json);
        option("--remove", removal);
        shell.install(words(List.of(), more), installer);
    }
}
