package io.berth.impl.probe;

import io.berth.impl.process.Hooks;
import io.berth.impl.process.Libc;
import io.berth.impl.process.Mappings;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/**
 * The child process. It takes a private copy through a generation's whole life, and writes down each stage before it
 * begins, so that the parent knows where it died. The library may print anything, so the report is a file.
 */
final class ProbeMain {
    static final String LOADING = "loading";
    static final String REJECTED = "rejected";
    static final String INIT = "init";
    static final String TOOK_SIGNAL = "took-signal";
    static final String FINI = "fini";
    static final String UNLOADING = "unloading";
    static final String RELEASED = "released";
    static final String DONE = "done";

    /** SIGSEGV, SIGBUS, SIGFPE and SIGILL, which the JVM raises and handles in normal work. */
    private static final int[] JVM_SIGNALS = {11, 7, 8, 4};

    private static final int PR_SET_PDEATHSIG = 1;
    private static final long SIGKILL = 9;

    private final OutputStream report;

    private ProbeMain(OutputStream report) {
        this.report = report;
    }

    /** Takes the report's path, the copy's directory, its stub, and the init and fini functions, which may be empty. */
    public static void main(String[] arguments) throws IOException {
        // A hung constructor must not outlive a container that was killed.
        Libc.call(Libc.symbol(0, "prctl"), PR_SET_PDEATHSIG, SIGKILL);
        long exit = Libc.symbol(0, "_exit");
        try (OutputStream report = new FileOutputStream(arguments[0])) {
            ProbeMain probe = new ProbeMain(report);
            try {
                probe.run(Path.of(arguments[1]), arguments[2], arguments[3], arguments[4]);
            } catch (Libc.LoaderError e) {
                probe.note(REJECTED, String.valueOf(e.getMessage()));
            }
        }
        Libc.call(exit, 0);
    }

    private void run(Path directory, String stub, String init, String fini) throws IOException, Libc.LoaderError {
        // The C library's own, past libjsig: this asks who the kernel would call.
        long sigaction = Libc.symbol(Libc.open("libc.so.6"), "sigaction");
        long[] handlers = new long[JVM_SIGNALS.length];
        for (int i = 0; i < handlers.length; i++) {
            handlers[i] = Hooks.handler(sigaction, JVM_SIGNALS[i]);
        }

        note(LOADING, "");
        long library = Libc.open(stub);
        call(library, INIT, init);
        for (int i = 0; i < handlers.length; i++) {
            if (Hooks.handler(sigaction, JVM_SIGNALS[i]) != handlers[i]) {
                note(TOOK_SIGNAL, Integer.toString(JVM_SIGNALS[i]));
                return;
            }
        }
        call(library, FINI, fini);

        note(UNLOADING, "");
        Mappings mappings = Mappings.read();
        Set<Hooks.Hook> released = new HashSet<>();
        for (Hooks.Kind kind : Hooks.Kind.values()) {
            released.addAll(Hooks.read(kind).orElse(Set.of()));
        }
        Libc.close(library);
        for (Hooks.Kind kind : Hooks.Kind.values()) {
            released.removeAll(Hooks.read(kind).orElse(Set.copyOf(released)));
        }
        for (Hooks.Hook hook : released) {
            Optional<String> name = hook.nameUnder(directory, mappings);
            if (name.isPresent()) {
                note(RELEASED, name.get());
            }
        }
        note(DONE, "");
    }

    private void call(long library, String stage, String function) throws IOException {
        if (!function.isEmpty()) {
            note(stage, function);
            Libc.call(Libc.symbol(library, function));
        }
    }

    private void note(String stage, String detail) throws IOException {
        report.write((stage + " " + detail.replace('\n', ' ') + "\n").getBytes(StandardCharsets.UTF_8));
    }
}
