package io.berth.impl.probe;

import io.berth.impl.os.Libc;
import io.berth.impl.os.Platform;
import java.io.IOException;
import java.nio.file.Path;
import java.util.OptionalInt;

/** What the probe's process asks of its operating system. From its making on, the process ends with its parent. */
interface Child {
    /** Takes a file to leave behind only if the system shows that {@code exit} was not called. */
    static Child begin(Path running) throws IOException, Libc.LoaderError {
        return Platform.current() == Platform.WINDOWS ? new WindowsChild() : new LinuxChild(running);
    }

    /** Notes the threads that there are before the library is loaded. */
    void countThreads();

    /** Tells whether the library may have a thread now. */
    boolean hasMoreThreads();

    /** Returns a signal whose handler has been replaced, and one for faults before any other. */
    OptionalInt takenSignal() throws InterruptedException;

    /** Ends the process without running the library's exit handlers. */
    void end();
}
