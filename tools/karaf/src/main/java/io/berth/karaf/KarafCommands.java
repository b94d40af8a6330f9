package io.berth.karaf;

import io.berth.api.BackendRuntime;
import io.berth.api.source.SourceInstaller;
import io.berth.commands.ShellCommand;
import java.util.List;
import org.apache.karaf.shell.api.console.Registry;
import org.apache.karaf.shell.api.console.SessionFactory;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;

/** Offers Berth's commands to Karaf's shell, for as long as the runtime is there. */
@Component(service = {})
public final class KarafCommands {
    @Reference(cardinality = ReferenceCardinality.OPTIONAL)
    private volatile @Nullable SourceInstaller installer;

    private final Registry registry;
    private final List<KarafCommand> commands;

    @Activate
    public KarafCommands(@Reference BackendRuntime runtime, @Reference SessionFactory sessions) {
        registry = sessions.getRegistry();
        commands = ShellCommand.all().stream()
                .map(command -> new KarafCommand(command, runtime, () -> installer))
                .toList();
    }

    @Activate
    void register() {
        commands.forEach(registry::register);
    }

    @Deactivate
    void unregister() {
        commands.forEach(registry::unregister);
    }
}
