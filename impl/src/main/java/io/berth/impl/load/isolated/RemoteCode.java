package io.berth.impl.load.isolated;

import io.berth.api.BackendCrashedException;
import io.berth.impl.call.bind.Contract;
import io.berth.impl.call.bind.GenerationContext;
import io.berth.impl.call.bind.Linkage;
import io.berth.impl.call.link.Linker;
import io.berth.impl.declare.Declaration;
import io.berth.impl.load.Copy;
import io.berth.impl.load.OpenLibrary;
import io.berth.impl.os.Libc;
import io.berth.impl.probe.Diagnosis;
import io.berth.impl.serve.LoaderThread;
import io.berth.impl.serve.LoadingCode;
import io.berth.impl.serve.LossSignal;
import io.berth.impl.stage.Staged;
import io.berth.impl.support.Refusal;
import java.io.UncheckedIOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A private copy in a host. Nothing is unloaded there: all is given back when the host ends. */
public final class RemoteCode extends LoadingCode {
    private final HostProcess process;
    private final boolean ownsProcess;
    private final Copy copy;
    private final Declaration declaration;
    private final Runnable releaseCopy;

    private volatile @Nullable OpenLibrary library;

    /** One that owns its process ends it when it retires; a plug-in does not. */
    public RemoteCode(
            HostProcess process, boolean ownsProcess, Copy copy, Declaration declaration, Runnable whenLoadFails) {
        super(whenLoadFails);
        this.process = process;
        this.ownsProcess = ownsProcess;
        this.copy = copy;
        this.declaration = declaration;
        releaseCopy = copy.staged().hold();
    }

    @Override
    protected void open() throws Refusal {
        process.start();
        Staged staged = copy.claim();
        try {
            OpenLibrary opened = OpenLibrary.of(staged, process.linker().loader());
            opened.call(declaration.init());
            library = opened;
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
    public boolean has(String symbol) {
        return Objects.requireNonNull(library).function(symbol) != 0;
    }

    @Override
    public Linkage link(Contract contract, GenerationContext realm) {
        return Objects.requireNonNull(library).link(contract, realm);
    }

    @Override
    public boolean retire() {
        finishLoading();
        OpenLibrary loaded = library;
        if (loaded != null && lossSignal().loss() == null) {
            LoaderThread.await(() -> {
                try {
                    loaded.call(declaration.fini());
                    process.linker().callLibc("fflush", 0);
                } catch (BackendCrashedException e) {
                    // The loss signal has been raised, and reports the crash.
                }
            });
        }
        if (ownsProcess) {
            process.end();
        }
        releaseCopy.run();
        return false;
    }
}
