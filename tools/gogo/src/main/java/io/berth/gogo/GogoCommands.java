package io.berth.gogo;

import io.berth.api.BackendRuntime;
import io.berth.api.source.SourceInstaller;
import io.berth.commands.Shell;
import io.berth.commands.ShellCommand;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.felix.service.command.CommandProcessor;
import org.apache.felix.service.command.CommandSession;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceRegistration;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;

/** Offers Berth's commands to Gogo, in the scope {@code berth}, for as long as the runtime is there. */
@Component(service = {})
public final class GogoCommands {
    @Reference(cardinality = ReferenceCardinality.OPTIONAL)
    private volatile @Nullable SourceInstaller installer;

    private final BackendRuntime runtime;
    private final List<ServiceRegistration<?>> registrations = new ArrayList<>();

    @Activate
    public GogoCommands(@Reference BackendRuntime runtime) {
        this.runtime = runtime;
    }

    @Activate
    void register(BundleContext context) throws ReflectiveOperationException {
        for (ShellCommand command : ShellCommand.all()) {
            registrations.add(context.registerService(
                    GogoCommand.class,
                    GogoCommand.create(command, this::shell),
                    FrameworkUtil.asDictionary(Map.of(
                            CommandProcessor.COMMAND_SCOPE,
                            ShellCommand.SCOPE,
                            CommandProcessor.COMMAND_FUNCTION,
                            new String[] {command.name()}))));
        }
    }

    @Deactivate
    void unregister() {
        registrations.forEach(ServiceRegistration::unregister);
    }

    /** Gogo points the standard streams at the calling thread's session. */
    private Shell shell(CommandSession session) {
        return new Shell(runtime, installer, session.currentDir(), System.out, System.err, System.err);
    }
}
