package io.berth.impl.load;

import io.berth.api.BackendCrashedException;
import io.berth.api.BackendException;
import io.berth.api.BackendUnavailableException;
import io.berth.api.Lease;
import io.berth.api.adapter.LibraryFile;
import io.berth.api.adapter.LoadedLibrary;
import io.berth.api.adapter.Session;
import io.berth.api.op.Catalogue;
import io.berth.impl.call.bind.Contract;
import io.berth.impl.call.bind.GenerationContext;
import io.berth.impl.call.bind.Linkage;
import io.berth.impl.call.link.Linker;
import io.berth.impl.call.op.CpuTensors;
import io.berth.impl.call.op.Engine;
import io.berth.impl.call.op.PlainHeap;
import io.berth.impl.call.op.SpecRules;
import io.berth.impl.declare.Declaration;
import io.berth.impl.os.Mappings;
import io.berth.impl.serve.Backend;
import io.berth.impl.serve.Client;
import io.berth.impl.serve.Code;
import io.berth.impl.serve.Generation;
import io.berth.impl.serve.LoaderThread;
import io.berth.impl.serve.LoadingCode;
import io.berth.impl.serve.LocalSymbols;
import io.berth.impl.serve.Loss;
import io.berth.impl.serve.LossSignal;
import io.berth.impl.serve.Retirement;
import io.berth.impl.support.Background;
import io.berth.impl.support.Failure;
import io.berth.impl.support.Failure.Step;
import io.berth.impl.support.Gate;
import io.berth.impl.support.Log;
import io.berth.impl.support.Refusal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * A library with its adapter's session.
 *
 * <p>The adapter is the only client of a private backend around the library. So it binds as any consumer does, and its
 * lease keeps the library until this retires, yet never keeps this from retiring.
 */
public final class AdaptedCode extends LoadingCode {
    private static final Duration LIMIT = Duration.ofMinutes(5);
    private static final Duration CALLS_WAIT = Duration.ofSeconds(10);

    /**
     * What the adapted code of a runtime shares.
     *
     * @param wake asks the reconciler to look again
     */
    public record Supplies(CpuTensors tensors, Background background, Log log, Runnable wake) {}

    private final Code library;
    private final Copy copy;
    private final Recognition recognition;
    private final @Nullable Catalogue surveyed;
    private final @Nullable Code parent;
    private final Supplies supplies;
    private final String generation;
    private final Backend inner;
    private final Client client;
    private final Gate libraryRetired = new Gate();
    private final LossSignal lossSignal = new LossSignal();
    private final List<Runnable> unwatch = new ArrayList<>();

    private volatile @Nullable Engine engine;
    private volatile Retirement retirement = Retirement.UNFINISHED;

    /** Takes what a child process has said of it, if one has been asked. */
    public AdaptedCode(
            Code library,
            Copy copy,
            long number,
            Recognition recognition,
            @Nullable Catalogue surveyed,
            @Nullable Code parent,
            Supplies supplies) {
        super(supplies.wake());
        this.library = library;
        this.copy = copy;
        this.recognition = recognition;
        this.surveyed = surveyed;
        this.parent = parent;
        this.supplies = supplies;
        GenerationContext context = new GenerationContext(copy.backend(), number, library.linker(), List.of());
        generation = context.toString();
        inner = new Backend(
                copy.backend(),
                new Generation(context, library, supplies.background(), library::retire, outcome -> {
                    retirement = outcome;
                    libraryRetired.close();
                }),
                supplies.tensors(),
                supplies.background(),
                supplies.log());
        inner.expectNoSuccessor();
        client = inner.newClient("the adapter " + recognition.abi());

        unwatch.add(library.lossSignal().watch(lossSignal::raise));
        if (parent != null) {
            unwatch.add(parent.lossSignal().watch(lossSignal::raise));
        }
    }

    @Override
    protected void open() throws Refusal {
        (parent != null ? parent : library).load();
        Engine parentEngine = parent == null ? null : parent.engine();
        Session session = null;
        try {
            session = recognition.adapter().open(new View(copy.claim().stub(), parentEngine));
            // A library that can be loaded only once has much to say, and no devices that could differ.
            Catalogue catalogue = surveyed != null && recognition.role().once() ? surveyed : session.catalogue();
            Optional<String> flaw = SpecRules.flawOf(catalogue);
            if (flaw.isPresent()) {
                throw new BackendException(flaw.get());
            }
            library.load();
            engine = new Engine(
                    session, catalogue, supplies.tensors(), new PlainHeap(linker().memory()), generation, parentEngine);
        } catch (RuntimeException | LinkageError e) {
            throw refusalFor(e);
        } finally {
            if (engine == null && session != null) {
                close(session);
            }
        }
    }

    private Refusal refusalFor(Throwable thrown) {
        Refusal ofLibrary = library.failure();
        if (ofLibrary != null) {
            return ofLibrary;
        } else if (thrown instanceof BackendCrashedException crash) {
            return library.lossSignal().whileLoading(crash);
        } else if (thrown instanceof BackendUnavailableException) {
            return unavailable(String.valueOf(thrown.getMessage()));
        }
        return Step.SURVEY
                .unsuitable(
                        thrown instanceof BackendException
                                ? String.valueOf(thrown.getMessage())
                                : "made the adapter " + recognition.abi() + " throw " + thrown,
                        Failure.ANOTHER_BUILD)
                .causedBy(thrown);
    }

    private static Refusal unavailable(String reason) {
        return Step.SURVEY.absent(reason, "it is tried again when drivers or devices change, and on berth:reload");
    }

    private void close(Session session) {
        try {
            session.close();
        } catch (BackendCrashedException gone) {
            // The loss signal has been raised, and reports the crash.
        } catch (RuntimeException | LinkageError e) {
            supplies.log().warn(copy.backend() + ": closing the adapter's session threw " + e, e);
        }
    }

    @Override
    public Linker linker() {
        return library.linker();
    }

    @Override
    public LossSignal lossSignal() {
        return lossSignal;
    }

    @Override
    public boolean has(String symbol) {
        return library.has(symbol);
    }

    @Override
    public Optional<LocalSymbols> localSymbols() {
        return library.localSymbols();
    }

    @Override
    public Linkage link(Contract contract, GenerationContext context) {
        return library.link(contract, context);
    }

    @Override
    public @Nullable Catalogue catalogue() {
        Engine open = engine;
        return open != null ? open.catalogue() : surveyed;
    }

    @Override
    public @Nullable Engine engine() {
        return engine;
    }

    @Override
    public Mappings mappings() {
        return library.mappings();
    }

    @Override
    public void adopt(Declaration edited) {
        library.adopt(edited);
    }

    @Override
    public Retirement retire() {
        finishLoading();
        Engine open = engine;
        if (open != null) {
            open.close();
            if (!LoaderThread.await(() -> close(open.session()))) {
                supplies.log().warn(generation + " has not closed; its code stays mapped until it has");
            }
        }
        unwatch.forEach(Runnable::run);
        inner.withdraw("it has retired");
        libraryRetired.awaitDrained(LIMIT);
        return retirement;
    }

    private final class View implements LoadedLibrary {
        private final Path path;
        private final @Nullable Engine parentEngine;
        private final AtomicReference<@Nullable Lease> lease = new AtomicReference<>();

        View(Path path, @Nullable Engine parentEngine) {
            this.path = path;
            this.parentEngine = parentEngine;
        }

        @Override
        public String name() {
            return copy.backend();
        }

        @Override
        public LibraryFile file() {
            return recognition.file();
        }

        @Override
        public Path path() {
            return path;
        }

        @Override
        public Lease lease() {
            if (lease.get() == null) {
                Lease acquired = client.acquire();
                if (!lease.compareAndSet(null, acquired)) {
                    acquired.close();
                }
            }
            return Objects.requireNonNull(lease.get());
        }

        @Override
        public void copy(long to, long from, long bytes) {
            linker().memory().copy(to, from, bytes);
        }

        @Override
        public Optional<Session> host() {
            return Optional.ofNullable(parentEngine).map(Engine::session);
        }

        @Override
        public void lost(String reason) {
            lossSignal.raise(new Loss(unavailable(reason), Loss.Cause.DEVICE_LOST, CALLS_WAIT));
        }
    }
}
