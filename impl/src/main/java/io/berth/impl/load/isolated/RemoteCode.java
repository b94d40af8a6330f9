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
import java.util.Optional;

/** A private copy in a host. Nothing is unloaded there. The host ends when the copy that it is linked to retires. */
public final class RemoteCode extends CopyCode {
    private final HostProcess process;
    private volatile Runnable forgetModules = () -> {};

    public RemoteCode(HostProcess process, Copy copy, Declaration declaration, Runnable whenLoadFails) {
        super(copy, declaration, whenLoadFails);
        this.process = process;
    }

    @Override
    protected void open() throws Refusal {
        Staged staged = copy.claim();
        forgetModules = process.modules().add(staged);
        process.start(staged);
        try {
            library = OpenLibrary.of(copy, process.loader(), declaration.get(Declaration.INIT));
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

                } catch (BackendCrashedException e) {
                    // The loss signal has been raised, and reports the crash.
                }
            });
        }
        // Exit handlers and destructors may still open modules, and look for files around the copy.
        Optional<Refusal> badEnd = copy.staged().isAlone() ? process.end() : Optional.empty();
        forgetModules.run();
        copy.staged().release();
        return badEnd.map(refusal -> Retirement.after(refusal.failure())).orElse(Retirement.COMPLETE);
    }
}
