package io.berth.clients.probe;

import io.berth.clients.jni.Stub;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;

/** The child. It writes each step to a file as it happens, so that the parent knows how far it came. */
final class ProbeMain implements Stub.Listener {
    static final String REPORT = "report";

    static final String CALLING = "calling";
    static final String REGISTERS = "registers";
    static final String MISSES = "misses";
    static final String THREW = "threw";
    static final String RETURNED = "returned";

    private final OutputStream report;

    private ProbeMain(OutputStream report) {
        this.report = report;
    }

    /** Takes its directory, the library's path, and the init function if there is one. */
    public static void main(String[] arguments) throws IOException {
        endWithParent();
        Path directory = Path.of(arguments[0]);
        Stub.load(directory);
        try (OutputStream report =
                new FileOutputStream(directory.resolve(REPORT).toFile())) {
            ProbeMain probe = new ProbeMain(report);
            if (arguments.length > 2) {
                probe.call(Stub.open(arguments[1], arguments[2]));
            }
            long onLoad = Stub.open(arguments[1], "JNI_OnLoad");
            if (onLoad != 0) {
                probe.run(onLoad);
            }
        }
        Runtime.getRuntime().halt(0);
    }

    /** Only the parent has the other end of standard input. */
    private static void endWithParent() {
        Thread watcher = new Thread(() -> {
            try {
                System.in.transferTo(OutputStream.nullOutputStream());
            } catch (IOException e) {
                // That ends it just as well.
            }
            Runtime.getRuntime().halt(1);
        });
        watcher.setDaemon(true);
        watcher.start();
    }

    private void run(long onLoad) {
        note(CALLING, "");
        try {
            note(RETURNED, Integer.toString(call(onLoad)));
        } catch (Throwable e) {
            note(THREW, e.toString());
        }
    }

    private int call(long function) {
        return function == 0 ? 0 : Stub.call(function, ClassLoader.getSystemClassLoader(), this);
    }

    @Override
    public void registers(Class<?> type, String name, String descriptor, long function) {
        Stub.register(type, name, descriptor, function);
        note(REGISTERS, String.join(" ", type.getName(), name, descriptor));
    }

    @Override
    public void misses(String name) {
        note(MISSES, name);
    }

    private void note(String step, String detail) {
        try {
            report.write(
                    String.join("", step, " ", detail.replace('\n', ' '), "\n").getBytes(StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
