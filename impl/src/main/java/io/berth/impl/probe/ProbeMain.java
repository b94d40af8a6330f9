package io.berth.impl.probe;

import io.berth.impl.os.Hooks;
import io.berth.impl.os.Libc;
import io.berth.impl.os.Loader;
import io.berth.impl.os.Mappings;
import io.berth.impl.os.Signals;
import java.io.DataInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;

/**
 * The child process. It takes a private copy through a generation's whole life, and writes down each stage before it
 * begins, so that the parent knows where it died. The library may print anything, so the report is a file.
 */
final class ProbeMain {
    static final String LOADING = "loading";
    static final String REJECTED = "rejected";
    static final String FAILED_CONSTRUCTOR = "failed-constructor";
    static final String INIT = "init";
    static final String TOOK_SIGNAL = "took-signal";
    static final String OPENED = "opened";
    static final String FINI = "fini";
    static final String UNLOADING = "unloading";
    static final String UNLOADING_THREADS = "unloading-threads";
    static final String RELEASED = "released";
    static final String DONE = "done";

    /** Added to the report's path. That file goes when {@code exit} is called, which a status cannot tell from a signal. */
    static final String NOT_EXITED = ".running";

    /** The system property that holds the id of the process to end with. */
    static final String PARENT = "io.berth.parent";

    private static final int TASK_PARTS = 7;

    /** How long threads that a library starts are watched. */
    private static final long THREAD_TRIAL_MILLIS = 200;

    private final OutputStream report;
    private final Child child;
    private final Loader loader = Loader.current();

    private ProbeMain(OutputStream report, Child child) {
        this.report = report;
        this.child = child;
    }

    /**
     * Takes the report's path as its argument. Standard input then gives the copy's directory, its stub, the init and fini
     * functions, the stub and init function of a copy to load before it, and whether to report what else gets mapped.
     * The last five may be empty.
     */
    public static void main(String[] arguments) throws IOException, InterruptedException, Libc.LoaderError {
        Child child = Child.begin(Path.of(arguments[0] + NOT_EXITED));
        if (System.in.available() == 0) {
            warmUp();
        }
        DataInputStream input = new DataInputStream(System.in);
        String[] task = new String[TASK_PARTS];
        for (int i = 0; i < task.length; i++) {
            task[i] = input.readUTF();
        }
        try (OutputStream report = new FileOutputStream(arguments[0])) {
            ProbeMain probe = new ProbeMain(report, child);
            try {
                if (!task[4].isEmpty()) {
                    probe.load(task[4], task[5]);
                }
                probe.run(Path.of(task[0]), task[1], task[2], task[3], !task[6].isEmpty());
            } catch (Libc.LoaderError e) {
                probe.note(e.inConstructor() ? FAILED_CONSTRUCTOR : REJECTED, String.valueOf(e.getMessage()));
            }
        }
        child.end();
    }

    /** Loads and links what the probe will use, while there is nothing else to do. */
    private static void warmUp() {
        Mappings.read().under(Path.of(System.getProperty("java.home")));
        for (Hooks.Kind kind : Hooks.Kind.values()) {
            Hooks.read(kind);
        }
    }

    private void run(Path directory, String stub, String init, String fini, boolean opensModules)
            throws IOException, InterruptedException, Libc.LoaderError {
        Mappings before = opensModules ? Mappings.read() : Mappings.NONE;
        child.countThreads();
        long library = load(stub, init);
        if (child.hasMoreThreads()) {
            Thread.sleep(THREAD_TRIAL_MILLIS);
        }
        OptionalInt signal = child.takenSignal();
        if (signal.isPresent()) {
            note(TOOK_SIGNAL, Integer.toString(signal.getAsInt()));
            if (Signals.isFault(signal.getAsInt())) {
                return;
            }
        }
        for (Mappings.Region region : (opensModules ? Mappings.read() : Mappings.NONE).regions()) {
            if (region.executable()
                    && !region.isUnder(directory)
                    && before.at(region.start()).isEmpty()) {
                note(OPENED, region.file());
            }
        }
        call(library, FINI, fini);
        note(child.hasMoreThreads() ? UNLOADING_THREADS : UNLOADING, "");
        unload(library, Mappings.read().under(directory));
        note(DONE, "");
    }

    private long load(String stub, String init) throws IOException, Libc.LoaderError {
        note(LOADING, "");
        long library = loader.open(stub);
        call(library, INIT, init);
        return library;
    }

    private void unload(long library, Mappings own) throws IOException {
        Set<Hooks.Hook> released = new HashSet<>();
        for (Hooks.Kind kind : Hooks.Kind.values()) {
            released.addAll(Hooks.read(kind).orElse(Set.of()));
        }
        loader.close(library);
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

    private void call(long library, String stage, String function) throws IOException {
        if (!function.isEmpty()) {
            note(stage, function);
            Libc.call(loader.symbol(library, function));
        }
    }

    private void note(String stage, String detail) throws IOException {
        report.write(
                String.join("", stage, " ", detail.replace('\n', ' '), "\n").getBytes(StandardCharsets.UTF_8));
    }
}
