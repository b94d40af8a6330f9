package io.berth.impl.probe;

import io.berth.impl.process.Hooks;
import io.berth.impl.process.Libc;
import io.berth.impl.process.Mappings;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Objects;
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
    static final String UNLOADING_THREADS = "unloading-threads";
    static final String RELEASED = "released";
    static final String DONE = "done";

    /** Added to the report's path. That file goes when {@code exit} is called, which a status cannot tell from a signal. */
    static final String NOT_EXITED = ".running";

    /** SIGSEGV, SIGBUS, SIGFPE and SIGILL, which the JVM raises and handles in normal work. */
    private static final int[] JVM_SIGNALS = {11, 7, 8, 4};

    /** How long threads that a library starts are watched. */
    private static final long THREAD_TRIAL_MILLIS = 200;

    private static final int PR_SET_PDEATHSIG = 1;
    private static final long SIGKILL = 9;

    private final OutputStream report;

    private ProbeMain(OutputStream report) {
        this.report = report;
    }

    /**
     * Takes the report's path, the copy's directory, its stub, the init and fini functions, and the stub and init function
     * of a copy to load before it. The last four may be empty.
     */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        // A hung constructor must not outlive a container that was killed.
        Libc.call(Libc.symbol(0, "prctl"), PR_SET_PDEATHSIG, SIGKILL);
        Path running = Files.createFile(Path.of(arguments[0] + NOT_EXITED));
        long path = Libc.call(Libc.symbol(0, "strdup"), (Object) Libc.terminated(running.toString()));
        Libc.call(Libc.symbol(0, "__cxa_atexit"), Libc.symbol(0, "unlink"), path, 0L);
        long exit = Libc.symbol(0, "_exit");
        try (OutputStream report = new FileOutputStream(arguments[0])) {
            ProbeMain probe = new ProbeMain(report);
            try {
                if (!arguments[5].isEmpty()) {
                    probe.load(arguments[5], arguments[6]);
                }
                probe.run(Path.of(arguments[1]), arguments[2], arguments[3], arguments[4]);
            } catch (Libc.LoaderError e) {
                probe.note(REJECTED, String.valueOf(e.getMessage()));
            }
        }
        Libc.call(exit, 0);
    }

    private void run(Path directory, String stub, String init, String fini)
            throws IOException, InterruptedException, Libc.LoaderError {
        // The C library's own, past libjsig: this asks who the kernel would call.
        long sigaction = Libc.symbol(Libc.open("libc.so.6"), "sigaction");
        long[] handlers = new long[JVM_SIGNALS.length];
        for (int i = 0; i < handlers.length; i++) {
            handlers[i] = Libc.handler(sigaction, JVM_SIGNALS[i]);
        }

        int threads = threadCount();
        long library = load(stub, init);
        if (threadCount() > threads) {
            Thread.sleep(THREAD_TRIAL_MILLIS);
        }
        for (int i = 0; i < handlers.length; i++) {
            long handler = Libc.handler(sigaction, JVM_SIGNALS[i]);
            if (handler != handlers[i]) {
                if (Mappings.read()
                        .at(handler)
                        .filter(region -> region.fileName().equals("libjvm.so"))
                        .isPresent()) {
                    // The JVM is reporting a crash on another thread, and will end the process.
                    Thread.currentThread().join();
                }
                note(TOOK_SIGNAL, Integer.toString(JVM_SIGNALS[i]));
                return;
            }
        }
        call(library, FINI, fini);
        note(threadCount() > threads ? UNLOADING_THREADS : UNLOADING, "");
        unload(library, Mappings.read().under(directory));
        note(DONE, "");
    }

    private long load(String stub, String init) throws IOException, Libc.LoaderError {
        note(LOADING, "");
        long library = Libc.open(stub);
        call(library, INIT, init);
        return library;
    }

    private void unload(long library, Mappings own) throws IOException {
        Set<Hooks.Hook> released = new HashSet<>();
        for (Hooks.Kind kind : Hooks.Kind.values()) {
            released.addAll(Hooks.read(kind).orElse(Set.of()));
        }
        Libc.close(library);
        for (Hooks.Kind kind : Hooks.Kind.values()) {
            released.removeAll(Hooks.read(kind).orElse(Set.copyOf(released)));
        }
        for (Hooks.Hook hook : released) {
            Optional<String> name = hook.nameIn(own);
            if (name.isPresent()) {
                note(RELEASED, name.get());
            }
        }
    }

    private static int threadCount() {
        return Objects.requireNonNull(new File("/proc/self/task").list()).length;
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
