package io.berth.impl.load;

import io.berth.impl.call.bind.Contract;
import io.berth.impl.call.bind.GenerationContext;
import io.berth.impl.call.bind.Linkage;
import io.berth.impl.call.link.Linker;
import io.berth.impl.declare.Declaration;
import io.berth.impl.os.Libc;
import io.berth.impl.os.Loader;
import io.berth.impl.os.Mappings;
import io.berth.impl.probe.Verdict;
import io.berth.impl.serve.LoaderThread;
import io.berth.impl.serve.LoadingCode;
import io.berth.impl.serve.LossSignal;
import io.berth.impl.stage.Staged;
import io.berth.impl.support.Failure.Step;
import io.berth.impl.support.Refusal;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A private copy in this process.
 *
 * <p>It is staged, then loaded or failed, then retired. It holds its copy on disk until it retires, or for good if it can
 * be loaded only once.
 */
public final class NativeCode extends LoadingCode {
    private final Copy copy;
    private final Staged staged;
    private final Runnable releaseCopy;
    private final Verdict verdict;
    private final Linker linker;
    private final BiConsumer<Mappings, String> whenKeptMapped;

    private final LossSignal lossSignal = new LossSignal();
    private volatile Declaration declaration;
    private volatile @Nullable OpenLibrary library;
    private volatile @Nullable String keptBecause;

    public NativeCode(
            Copy copy,
            Declaration declaration,
            Verdict verdict,
            Linker linker,
            Runnable whenLoadFails,
            BiConsumer<Mappings, String> whenKeptMapped) {
        super(whenLoadFails);
        this.copy = copy;
        this.declaration = declaration;
        this.verdict = verdict;
        this.linker = linker;
        this.whenKeptMapped = whenKeptMapped;
        staged = copy.staged();
        releaseCopy = staged.hold();
    }

    /** Follows an edit of the declaration that needs no new generation. */
    public void adopt(Declaration edited) {
        declaration = edited;
    }

    @Override
    public Linker linker() {
        return linker;
    }

    @Override
    protected void open() throws Refusal {
        try {
            RuntimeOpens.aboutToLoad(staged);
            OpenLibrary opened = OpenLibrary.of(copy.claim(), new ThisProcess());
            opened.call(declaration.init());
            library = opened;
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

    /** Returns a file of its prefix that it seems to have opened by itself. */
    public Optional<String> openedAtRunTime() {
        return isLoaded() ? RuntimeOpens.inItsPrefix(staged) : Optional.empty();
    }

    /** Returns where its copies were mapped when it loaded. */
    public Mappings mappings() {
        OpenLibrary loaded = library;
        return loaded == null ? new Mappings(List.of()) : loaded.own();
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
        if (loaded != null) {
            keptBecause = "it has not finished unloading";
            LoaderThread.await(() -> keptBecause = unload(loaded).orElse(null));
        }
        if (!copy.isTheOneLoaded()) {
            releaseCopy.run();
        }
        String kept = keptBecause;
        if (kept != null) {
            whenKeptMapped.accept(mappings(), kept);
        }
        return kept != null;
    }

    private Optional<String> unload(OpenLibrary loaded) {
        loaded.call(declaration.fini());
        if (copy.loadsOnce()) {
            return Optional.of("a process can load it only once");
        }
        Optional<String> reason = switch (declaration.unload()) {
            case AUTO -> new UnloadRisk(staged, loaded.own(), verdict).reason();
            case ALWAYS -> Optional.empty();
            case NEVER -> Optional.of("its declaration says unload = never");
        };
        if (reason.isPresent()) {
            return reason;
        }
        Loader.current().close(loaded.handle());
        return ThisProcess.stillMaps(staged, loaded.own())
                ? Optional.of("the loader keeps it: it is marked NODELETE, or a thread_local of it is alive")
                : Optional.empty();
    }

    /** Returns why it is still mapped, once it has retired. */
    public @Nullable String keptBecause() {
        return keptBecause;
    }
}
