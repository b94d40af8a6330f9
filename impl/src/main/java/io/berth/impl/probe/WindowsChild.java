package io.berth.impl.probe;

import static io.berth.impl.os.Win32.KERNEL;

import com.sun.jna.Function;
import com.sun.jna.Native;
import io.berth.impl.os.Win32;
import java.util.OptionalInt;

final class WindowsChild implements Child {
    private static final int NO_DIALOGS = 0x8003;
    private static final int SYNCHRONIZE = 0x10_0000;
    private static final int INFINITE = -1;

    WindowsChild() {
        KERNEL.call("SetErrorMode", NO_DIALOGS);
        // JNA would turn a fault into an exception, and the process would go on.
        Native.setProtected(false);
        long parent = KERNEL.call("OpenProcess", SYNCHRONIZE, 0, Integer.getInteger(ProbeMain.PARENT, 0));
        // Looked up now: a hung DllMain holds the loader's lock.
        Function wait = KERNEL.function("WaitForSingleObject");
        Function terminate = KERNEL.function("TerminateProcess");
        Thread orphaned = new Thread(() -> {
            if (wait.invokeInt(new Object[] {parent, INFINITE}) == 0) {
                terminate.invokeInt(new Object[] {Win32.THIS_PROCESS, 1});
            }
        });
        orphaned.setDaemon(true);
        orphaned.start();
    }

    @Override
    public void countThreads() {}

    /** The loader starts threads of its own, so a count tells nothing. */
    @Override
    public boolean hasMoreThreads() {
        return true;
    }

    @Override
    public OptionalInt takenSignal() {
        return OptionalInt.empty();
    }

    @Override
    public void end() {
        KERNEL.call("TerminateProcess", Win32.THIS_PROCESS, 0);
    }
}
