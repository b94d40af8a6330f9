package io.berth.impl.probe;

import io.berth.impl.os.Libc;
import io.berth.impl.os.Mappings;
import io.berth.impl.os.Signals;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.OptionalInt;

final class LinuxChild implements Child {

    private static final int PR_SET_PDEATHSIG = 1;
    private static final long SIGKILL = 9;

    private final long exit = Libc.symbol(0, "_exit");
    private final long sigaction;
    private final long[] handlers = new long[Signals.LAST + 1];
    private int threads;

    LinuxChild(Path running) throws IOException, Libc.LoaderError {
        Libc.call(Libc.symbol(0, "prctl"), PR_SET_PDEATHSIG, SIGKILL);
        Files.createFile(running);
        long path = Libc.call(Libc.symbol(0, "strdup"), (Object) Libc.terminated(running.toString()));
        Libc.call(Libc.symbol(0, "__cxa_atexit"), Libc.symbol(0, "unlink"), path, 0L);
        // The C library's own, past libjsig: this asks who the kernel would call.
        sigaction = Libc.symbol(Libc.open("libc.so.6"), "sigaction");
        for (int signal = 1; signal < handlers.length; signal++) {
            handlers[signal] = Libc.handler(sigaction, signal);
        }
    }

    @Override
    public void countThreads() {
        threads = threadCount();
    }

    @Override
    public boolean hasMoreThreads() {
        return threadCount() > threads;
    }

    private static int threadCount() {
        return Objects.requireNonNull(new File("/proc/self/task").list()).length;
    }

    @Override
    public OptionalInt takenSignal() throws InterruptedException {
        OptionalInt taken = OptionalInt.empty();
        for (int signal = 1; signal < handlers.length; signal++) {
            long handler = Libc.handler(sigaction, signal);
            if (handler != handlers[signal] && Signals.isFault(signal)) {
                if (Mappings.read()
                        .at(handler)
                        .filter(region -> region.fileName().equals("libjvm.so"))
                        .isPresent()) {
                    // The JVM is reporting a crash on another thread, and will end the process.
                    Thread.currentThread().join();
                }
                return OptionalInt.of(signal);
            } else if (handler != handlers[signal]
                    && signal != Signals.SIGPIPE
                    && taken.isEmpty()
                    && !isTheJdks(handler)) {
                taken = OptionalInt.of(signal);
            }
        }
        return taken;
    }

    /** The JDK sets some of its handlers only when a class is first used. */
    private static boolean isTheJdks(long handler) {
        Path jdk = Path.of(System.getProperty("java.home"));
        return Mappings.read().at(handler).filter(region -> region.isUnder(jdk)).isPresent();
    }

    @Override
    public void end() {
        Libc.call(exit, 0);
    }
}
