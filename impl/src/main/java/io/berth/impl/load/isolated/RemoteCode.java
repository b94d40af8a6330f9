package io.berth.impl.load.isolated;

import io.berth.api.BackendCrashedException;
import io.berth.impl.call.link.Linker;
import io.berth.impl.declare.Declaration;
import io.berth.impl.load.Copy;
import io.berth.impl.load.CopyCode;
import io.berth.impl.load.OpenLibrary;
import io.berth.impl.os.Libc;
import io.berth.impl.probe.Diagnosis;
import io.berth.impl.serve.LoaderThread;
import io.berth.impl.serve.LossSignal;
import io.berth.impl.serve.Retirement;
import io.berth.impl.stage.Staged;
import io.berth.impl.support.Refusal;
import java.io.UncheckedIOException;

/** A private copy in a host. Nothing is unloaded there: all is given back when the host ends. */
public final class RemoteCode extends CopyCode {
    private final HostProcess process;

    public RemoteCode(HostProcess process, Copy copy, Declaration declaration, Runnable whenLoadFails) {
        super(copy, declaration, whenLoadFails);
        this.process = process;
    }

    @Override
    protected void open() throws Refusal {
        process.start();
        Staged staged = copy.claim();
        try {
            library = OpenLibrary.of(copy, process.linker().loader(), declaration.get(Declaration.INIT));
        } catch (Libc.LoaderError e) {
            throw staged.exists() ? Diagnosis.rejected(String.valueOf(e.getMessage()), null, staged) : staged.lost();
        } catch (BackendCrashedException | UncheckedIOException e) {
            throw process.lossSignal().whileLoading(e);
        }
    }

    @Override
    public Linker linker() {
        return process.linker();
    }

    @Override
    public LossSignal lossSignal() {
        return process.lossSignal();
    }

    @Override
    public Retirement retire() {
        finishLoading();
        OpenLibrary loaded = library;
        if (loaded != null && lossSignal().loss() == null) {
            LoaderThread.await(() -> {
                try {
                    loaded.finish(declaration.get(Declaration.FINI));
                    process.linker().callLibc("fflush", 0);
                } catch (BackendCrashedException e) {
                    // The loss signal has been raised, and reports the crash.
                }
            });
        }
        copy.staged().release();
        return Retirement.COMPLETE;
    }
}
