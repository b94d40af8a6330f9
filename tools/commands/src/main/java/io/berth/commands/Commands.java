package io.berth.commands;

import io.berth.api.BackendException;
import io.berth.api.BackendProvider;
import io.berth.api.BackendRuntime;
import io.berth.api.BackendUnavailableException;
import io.berth.api.dto.BackendDTO;
import io.berth.api.dto.RuntimeDTO;
import io.berth.api.dto.SearchDTO;
import io.berth.commands.call.NativeCall;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;

/**
 * What each command does, whichever front end it came through. Results go to one stream and warnings to the other. A
 * command that fails throws {@link BackendException}; one that is misused, {@link IllegalArgumentException}.
 */
public final class Commands {
    /** Long enough for several candidates in a row to hang in their probes. */
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final BackendRuntime runtime;
    private final PrintStream out;
    private final PrintStream err;

    /** Creates the commands for one invocation. */
    public Commands(BackendRuntime runtime, PrintStream out, PrintStream err) {
        this.runtime = runtime;
        this.out = out;
        this.err = err;
    }

    /** Waits until every backend has acted on the files that are there. */
    public void settle() throws InterruptedException {
        warnUnless(runtime.awaitSettled(PATIENCE));
    }

    /** Waits until one backend has acted on the files that are there. */
    public void settle(String name) throws InterruptedException {
        warnUnless(runtime.awaitSettled(name, PATIENCE));
    }

    /** Returns every backend, for a front end that draws its own tables. */
    public Listing listing() {
        return new Listing(statusAfterWarnings().backends);
    }

    /** Prints every backend. */
    public void list(boolean json) {
        Listing listing = listing();
        if (json) {
            out.println(listing.json());
        } else {
            listing.table().forEach(out::println);
        }
    }

    /** Explains a backend, and tells whether it is active. */
    public boolean why(String name) {
        statusAfterWarnings();
        BackendDTO backend = runtime.status(name);
        Explanation.of(backend).forEach(out::println);
        return backend.state == BackendDTO.State.ACTIVE;
    }

    /** Prints every file that matches, and fails if none does. */
    public void find(List<String> libraries) {
        SearchDTO search = runtime.find(libraries, List.of());
        if (search.matches.isEmpty()) {
            StringBuilder message = new StringBuilder(Printable.line(String.join(", ", libraries)) + ": not found in:");
            search.searched.forEach(directory -> message.append("\n  ").append(Printable.line(directory)));
            throw new BackendException(message.toString());
        }
        search.matches.forEach(match -> out.println(Printable.line(match)));
    }

    /** Calls a function of a backend, and prints the result. */
    public void call(String name, NativeCall call) {
        BackendProvider provider = runtime.lookup(name).orElseThrow(() -> unavailable(name));
        BackendDTO backend = runtime.status(name);
        if (backend.fallback) {
            warn(Explanation.headline(backend) + ": " + backend.reason);
        }
        call.invoke(provider).forEach(result -> out.println(Printable.text(result)));
    }

    /** Tries a backend's candidates again, and prints what serves afterwards. Fails if nothing does. */
    public void reload(String name) throws InterruptedException {
        runtime.reload(name);
        settle(name);
        BackendDTO backend = runtime.status(name);
        if (backend.state != BackendDTO.State.ACTIVE) {
            throw unavailable(name);
        }
        out.println(Explanation.headline(backend));
        if (backend.reason != null) {
            warn(backend.reason);
        }
    }

    /** Goes back to a backend's previous generation, and prints what serves afterwards. */
    public void rollback(String name) throws InterruptedException {
        runtime.rollback(name);
        out.println(Explanation.headline(runtime.status(name)));
    }

    private BackendUnavailableException unavailable(String name) {
        statusAfterWarnings();
        return new BackendUnavailableException(String.join("\n", Explanation.of(runtime.status(name))));
    }

    /** A malformed declaration may be the very reason for what the user is about to read. */
    private RuntimeDTO statusAfterWarnings() {
        RuntimeDTO status = runtime.status();
        status.problems.forEach(this::warn);
        return status;
    }

    private void warnUnless(boolean settled) {
        if (!settled) {
            warn("still at work after " + PATIENCE.toSeconds() + " s; is a library being written?");
        }
    }

    private void warn(String message) {
        err.println("warning: " + Printable.line(message));
    }
}
