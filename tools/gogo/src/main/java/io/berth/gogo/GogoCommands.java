package io.berth.gogo;

import io.berth.api.BackendRuntime;
import io.berth.commands.Commands;
import io.berth.commands.ShellWords;
import io.berth.commands.call.NativeCall;
import java.util.Arrays;
import java.util.List;
import org.apache.felix.service.command.Descriptor;
import org.apache.felix.service.command.Parameter;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** The {@code berth} scope. */
@Component(
        service = GogoCommands.class,
        property = {
            "osgi.command.scope=berth",
            "osgi.command.function=list",
            "osgi.command.function=why",
            "osgi.command.function=find",
            "osgi.command.function=call",
            "osgi.command.function=reload",
            "osgi.command.function=rollback"
        })
public final class GogoCommands {
    private final BackendRuntime runtime;

    @Activate
    public GogoCommands(@Reference BackendRuntime runtime) {
        this.runtime = runtime;
    }

    @Descriptor("list every backend")
    public void list(
            @Descriptor("print JSON") @Parameter(names = "--json", presentValue = "true", absentValue = "false")
                    boolean json) {
        commands().list(json);
    }

    @Descriptor("explain a backend: where it was looked for, and what became of each candidate")
    public void why(@Descriptor("the backend") String name) {
        commands().why(name);
    }

    @Descriptor("print every file that matches, in search order")
    public void find(@Descriptor("base names or file names") String... libraries) {
        if (libraries.length == 0) {
            throw new IllegalArgumentException("usage: berth:find LIBRARY...");
        }
        commands().find(List.of(libraries));
    }

    @Descriptor("call a C function in this process")
    public void call(@Descriptor("the backend, a quoted C prototype, and the arguments") Object... values) {
        List<String> words = ShellWords.of(Arrays.asList(values));
        if (words.size() < 2) {
            throw new IllegalArgumentException("usage: berth:call NAME 'PROTOTYPE' ARG...");
        }
        commands().call(words.get(0), NativeCall.parse(words.get(1), words.subList(2, words.size())));
    }

    @Descriptor("try a backend's candidates again, and let a held upgrade through")
    public void reload(@Descriptor("the backend") String name) throws InterruptedException {
        commands().reload(name);
    }

    @Descriptor("go back to a backend's previous generation")
    public void rollback(@Descriptor("the backend") String name) throws InterruptedException {
        commands().rollback(name);
    }

    /** Gogo points the standard streams at the calling thread's session. */
    private Commands commands() {
        return new Commands(runtime, System.out, System.err);
    }
}
