package io.berth.karaf;

import io.berth.api.BackendRuntime;
import java.util.List;
import java.util.Objects;
import org.apache.karaf.shell.api.action.lifecycle.Reference;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.apache.karaf.shell.api.console.CommandLine;
import org.apache.karaf.shell.api.console.Completer;
import org.apache.karaf.shell.api.console.Session;
import org.apache.karaf.shell.support.completers.StringsCompleter;
import org.jspecify.annotations.Nullable;

/** Completes the name of any declared backend. */
@Service
public final class BackendNames implements Completer {
    @Reference
    @Nullable
    BackendRuntime runtime;

    @Override
    public int complete(Session session, CommandLine line, List<String> candidates) {
        List<String> names = Objects.requireNonNull(runtime).status().backends.stream()
                .map(backend -> backend.name)
                .toList();
        return new StringsCompleter(names).complete(session, line, candidates);
    }
}
