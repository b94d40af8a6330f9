package io.berth.karaf;

import io.berth.api.BackendRuntime;
import io.berth.commands.Commands;
import java.io.PrintStream;
import java.util.Objects;
import org.apache.karaf.shell.api.action.Action;
import org.apache.karaf.shell.api.action.lifecycle.Reference;
import org.jspecify.annotations.Nullable;

/** A command whose arguments Karaf has filled in. */
public abstract class BerthAction implements Action {
    static final String SCOPE = "berth";

    @Reference
    @Nullable
    BackendRuntime runtime;

    /** Karaf points the standard streams at the calling thread's session. */
    @Override
    public final @Nullable Object execute() throws InterruptedException {
        run(new Commands(Objects.requireNonNull(runtime), System.out, warnings()));
        return null;
    }

    /** Karaf prints its own errors among the results, and over SSH it drops standard error. */
    PrintStream warnings() {
        return System.out;
    }

    abstract void run(Commands commands) throws InterruptedException;
}
