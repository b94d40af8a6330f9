package io.berth.impl.load;

import io.berth.impl.declare.Declaration;
import io.berth.impl.ffi.Linker;
import io.berth.impl.marshal.Contract;
import io.berth.impl.marshal.Linkage;
import io.berth.impl.marshal.Realm;
import io.berth.impl.probe.Verdict;
import io.berth.impl.process.Libc;
import io.berth.impl.process.Loader;
import io.berth.impl.process.Mappings;
import io.berth.impl.serve.Code;
import io.berth.impl.stage.Staged;
import io.berth.impl.support.Failure.Step;
import io.berth.impl.support.Gate;
import io.berth.impl.support.Refusal;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A private copy in this process.
 *
 * <p>It is staged, then loaded or failed, then retired. The first caller of {@link #load} starts the work, and all wait
 * for it. It holds its copy on disk until it retires.
 */
public final class NativeCode implements Code {
    private static final Duration LIMIT = Duration.ofMinutes(2);

    private final Staged staged;
    private final Runnable releaseCopy;
    private final Verdict verdict;
    private final Linker linker;
    private final Runnable whenLoadFails;
    private final BiConsumer<Mappings, String> whenKeptMapped;
    private final Gate unclaimed = new Gate();
    private final Gate loading = new Gate();
    private volatile Declaration declaration;
    private volatile @Nullable OpenLibrary library;
    private volatile @Nullable Refusal failure;
    private volatile @Nullable String keptBecause;

    public NativeCode(
            Staged staged,
            Declaration declaration,
            Verdict verdict,
            Linker linker,
            Runnable whenLoadFails,
            BiConsumer<Mappings, String> whenKeptMapped) {
        this.staged = staged;
        this.declaration = declaration;
        this.verdict = verdict;
        this.linker = linker;
        this.whenLoadFails = whenLoadFails;
        this.whenKeptMapped = whenKeptMapped;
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
    public void load() throws Refusal {
        if (isLoaded()) {
            return;
        }
        if (unclaimed.close()) {
            onOwnThread(this::open, loading);
        }
        loading.awaitDrained(LIMIT);
        Refusal failed = failure;
        if (!isLoaded()) {
            throw failed != null ? failed : Step.LOAD.unloadable("has not finished loading", "try again later");
        }
    }

    /**
     * Constructors and destructors get the stack that they had in the probe. What they do to their thread ends with it:
     * a library built with -ffast-math would otherwise change the arithmetic of Java code there.
     */
    private static void onOwnThread(Runnable work, Gate done) {
        Runnable signalling = () -> {
            try {
                work.run();
            } finally {
                done.close();
            }
        };
        Thread thread = new Thread(null, signalling, "berth-loader", Libc.LOADER_STACK_BYTES, false);
        thread.setDaemon(true);
        thread.start();
    }

    private void open() {
        try {
            RuntimeOpens.aboutToLoad(staged);
            OpenLibrary opened = OpenLibrary.of(staged);
            opened.call(declaration.init());
            library = opened;
        } catch (Libc.LoaderError e) {
            failure = staged.exists()
                    ? Step.LOAD.unloadable(
                            "passed its probe, but this process cannot load it: "
                                    + staged.translate(String.valueOf(e.getMessage())),
                            "restart the JVM; earlier generations have used up something, such as static TLS")
                    : Step.LOAD
                            .unloadable(
                                    "lost its private copy, which was deleted from the cache",
                                    "try again; it is being copied anew")
                            .until(() -> true);
            whenLoadFails.run();
        }
    }

    @Override
    public boolean isLoaded() {
        return library != null;
    }

    /** Returns why {@link #load} failed, if it did. */
    public @Nullable Refusal failure() {
        return failure;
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
        return function(symbol) != 0;
    }

    @Override
    public Linkage link(Contract contract, Realm realm) {
        long[] addresses = contract.methods().stream()
                .mapToLong(method -> function(method.symbol()))
                .toArray();
        return Linkage.toAddresses(contract, addresses, realm);
    }

    private long function(String symbol) {
        OpenLibrary loaded = library;
        return loaded == null ? 0 : loaded.function(symbol);
    }

    @Override
    public boolean retire() {
        if (!unclaimed.close()) {
            loading.awaitDrained(LIMIT);
        }
        OpenLibrary loaded = library;
        if (loaded != null) {
            Gate unloading = new Gate();
            keptBecause = "it has not finished unloading";
            onOwnThread(() -> keptBecause = unload(loaded).orElse(null), unloading);
            unloading.awaitDrained(LIMIT);
        }
        releaseCopy.run();
        String kept = keptBecause;
        if (kept != null) {
            whenKeptMapped.accept(mappings(), kept);
        }
        return kept != null;
    }

    private Optional<String> unload(OpenLibrary loaded) {
        loaded.call(declaration.fini());
        Optional<String> reason = switch (declaration.unload()) {
            case AUTO -> new UnloadRisk(staged, loaded.own(), verdict).reason();
            case ALWAYS -> Optional.empty();
            case NEVER -> Optional.of("its declaration says unload = never");
        };
        if (reason.isPresent()) {
            return reason;
        }
        Loader.current().close(loaded.handle());
        return Mappings.read().hasAnyOf(loaded.own())
                ? Optional.of("the loader keeps it: it is marked NODELETE, or a thread_local of it is alive")
                : Optional.empty();
    }

    /** Returns why it is still mapped, once it has retired. */
    public @Nullable String keptBecause() {
        return keptBecause;
    }
}
