package io.berth.impl.load;

import io.berth.impl.declare.Declaration;
import io.berth.impl.ffi.Linker;
import io.berth.impl.marshal.Contract;
import io.berth.impl.marshal.Linkage;
import io.berth.impl.marshal.Realm;
import io.berth.impl.probe.Verdict;
import io.berth.impl.process.Libc;
import io.berth.impl.process.Mappings;
import io.berth.impl.serve.Code;
import io.berth.impl.stage.Staged;
import io.berth.impl.support.Failure.Step;
import io.berth.impl.support.Gate;
import io.berth.impl.support.Refusal;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A private copy in this process.
 *
 * <p>It is staged, then loaded or failed, then retired. The first caller of {@link #load} does the work, and others wait
 * for it. It holds its copy on disk until it retires.
 */
public final class NativeCode implements Code {
    private static final Duration LOAD_LIMIT = Duration.ofMinutes(2);

    private final Staged staged;
    private final Runnable releaseCopy;
    private final Verdict verdict;
    private final Linker linker;
    private final Runnable whenLoadFails;
    private final Gate unclaimed = new Gate();
    private final Gate unfinished = new Gate();
    private volatile Declaration declaration;
    private volatile long handle;
    private volatile @Nullable Refusal failure;
    private volatile @Nullable String keptBecause;

    public NativeCode(Staged staged, Declaration declaration, Verdict verdict, Linker linker, Runnable whenLoadFails) {
        this.staged = staged;
        this.declaration = declaration;
        this.verdict = verdict;
        this.linker = linker;
        this.whenLoadFails = whenLoadFails;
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
        if (handle != 0) {
            return;
        }
        if (unclaimed.close()) {
            try {
                handle = open();
            } catch (Refusal refusal) {
                failure = refusal;
                whenLoadFails.run();
            } finally {
                unfinished.close();
            }
        }
        unfinished.awaitDrained(LOAD_LIMIT);
        Refusal failed = failure;
        if (handle == 0) {
            throw failed != null
                    ? failed
                    : Step.LOAD.unloadable("is still loading on another thread", "try again later");
        }
    }

    private long open() throws Refusal {
        try {
            long opened = Libc.open(staged.stub().toString());
            call(opened, declaration.init());
            return opened;
        } catch (Libc.LoaderError e) {
            if (!Files.exists(staged.stub())) {
                throw Step.LOAD
                        .unloadable(
                                "lost its private copy, which was deleted from the cache",
                                "try again; it is being copied anew")
                        .until(() -> true);
            }
            throw Step.LOAD.unloadable(
                    "passed its probe, but this process cannot load it: "
                            + staged.translate(String.valueOf(e.getMessage())),
                    "restart the JVM; it has run out of something that earlier generations still hold, such as static TLS");
        }
    }

    private static void call(long library, @Nullable String function) {
        if (function != null) {
            Libc.call(Libc.symbol(library, function));
        }
    }

    @Override
    public boolean isLoaded() {
        return handle != 0;
    }

    /** Returns why {@link #load} failed, if it did. */
    public @Nullable Refusal failure() {
        return failure;
    }

    /** Returns a file of its prefix that it has opened by itself. */
    public Optional<String> openedAtRunTime() {
        return isLoaded() ? RuntimeOpens.of(staged) : Optional.empty();
    }

    @Override
    public boolean has(String symbol) {
        return Libc.symbol(handle, symbol) != 0;
    }

    @Override
    public Linkage link(Contract contract, Realm realm) {
        long[] addresses = contract.methods().stream()
                .mapToLong(method -> Libc.symbol(handle, method.symbol()))
                .toArray();
        return Linkage.toAddresses(contract, addresses, realm);
    }

    @Override
    public boolean retire() {
        try {
            if (handle != 0) {
                call(handle, declaration.fini());
                keptBecause = unload().orElse(null);
            }
            return keptBecause != null;
        } finally {
            releaseCopy.run();
        }
    }

    private Optional<String> unload() {
        Optional<String> reason = switch (declaration.unload()) {
            case AUTO -> UnloadRisk.of(staged, verdict);
            case ALWAYS -> Optional.empty();
            case NEVER -> Optional.of("its declaration says unload = never");
        };
        if (reason.isPresent()) {
            return reason;
        }
        Libc.close(handle);
        return Mappings.read().hasFileUnder(staged.directory())
                ? Optional.of("the loader keeps it: it is marked NODELETE, or a thread_local of it is alive")
                : Optional.empty();
    }

    /** Returns why it is retired and still mapped. */
    public @Nullable String keptBecause() {
        return keptBecause;
    }
}
