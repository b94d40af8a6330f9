package io.berth.impl.load;

import io.berth.impl.call.link.Linker;
import io.berth.impl.declare.Declaration;
import io.berth.impl.os.Libc;
import io.berth.impl.os.Loader;
import io.berth.impl.os.Mappings;
import io.berth.impl.probe.Verdict;
import io.berth.impl.serve.LoaderThread;
import io.berth.impl.serve.LossSignal;
import io.berth.impl.serve.Retirement;
import io.berth.impl.stage.Staged;
import io.berth.impl.support.Failure.Step;
import io.berth.impl.support.Refusal;
import io.berth.impl.support.Retry;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;

/** A private copy in this process. One that can be loaded only once stays on disk for good. */
public final class NativeCode extends CopyCode {
    private final Staged staged;
    private final Verdict verdict;
    private final Linker linker;
    private final LossSignal lossSignal = new LossSignal();

    /** Only the thread that unloads it uses this. */
    private boolean closed;

    public NativeCode(Copy copy, Declaration declaration, Verdict verdict, Linker linker, Runnable whenLoadFails) {
        super(copy, declaration, whenLoadFails);
        this.verdict = verdict;
        this.linker = linker;
        staged = copy.staged();
    }

    @Override
    public Linker linker() {
        return linker;
    }

    @Override
    protected void open() throws Refusal {
        try {
            RuntimeOpens.aboutToLoad(staged);
            library = OpenLibrary.of(copy, new ThisProcess(), declaration.get(Declaration.INIT));
        } catch (Libc.LoaderError e) {
            copy.disclaim();
            throw staged.exists()
                    ? Step.LOAD.unloadable(
                            "passed its probe, but this process cannot load it: "
                                    + staged.translate(String.valueOf(e.getMessage())),
                            "earlier generations have used up something, such as static TLS; restart the JVM, or declare it with isolation = process")
                    : staged.lost();
        }
    }

    @Override
    public LossSignal lossSignal() {
        return lossSignal;
    }

    @Override
    public Mappings mappings() {
        OpenLibrary loaded = library;
        return loaded == null ? Mappings.NONE : loaded.own();
    }

    @Override
    public Retirement retire() {
        finishLoading();
        OpenLibrary loaded = library;
        AtomicReference<Retirement> outcome =
                new AtomicReference<>(loaded == null ? Retirement.COMPLETE : Retirement.UNFINISHED);
        if (loaded != null) {
            Runnable unload = () -> outcome.set(unload(loaded));
            LoaderThread.await(() -> {
                loaded.finish(declaration.get(Declaration.FINI));
                Retry.untilDone(unload);
            });
        }
        if (!copy.isTheOneLoaded()) {
            staged.release();
        }
        return Objects.requireNonNull(outcome.get());
    }

    private Retirement unload(OpenLibrary loaded) {
        UnloadRisk risk = new UnloadRisk(staged, loaded.own(), verdict);
        Optional<String> kept = closed ? Optional.empty() : reasonToKeep(risk);
        if (kept.isEmpty() && !closed) {
            // Set first: closing a handle twice would be worse than leaving it open.
            closed = true;
            Loader.current().close(loaded.handle());
        }
        if (kept.isEmpty() && ThisProcess.stillMaps(staged, loaded.own())) {
            kept = Optional.of("the loader keeps it: it is marked NODELETE, or a thread_local of it is alive");
        }
        Mappings.noteUnload();
        return new Retirement(kept.orElse(null), kept.isPresent() ? address -> true : risk.callbacksPassedOn());
    }

    private Optional<String> reasonToKeep(UnloadRisk risk) {
        if (copy.loadsOnce()) {
            return Optional.of("a process can load it only once");
        }
        return switch (declaration.get(Declaration.UNLOAD)) {
            case AUTO -> risk.reason();
            case ALWAYS -> Optional.empty();
            case NEVER -> Optional.of("its declaration says unload = never");
        };
    }
}
