package io.berth.impl.load.isolated;

import io.berth.api.BackendCrashedException;
import io.berth.api.BackendException;
import io.berth.impl.call.link.DynamicCall;
import io.berth.impl.call.link.Layout;
import io.berth.impl.call.link.Memory;
import io.berth.impl.call.link.Scalar;
import io.berth.impl.call.link.Signature;
import io.berth.impl.call.link.Undelivered;
import io.berth.impl.call.op.SharedHeap;
import io.berth.impl.call.op.SharedRegion;
import io.berth.impl.declare.Isolation;
import io.berth.impl.os.Cache;
import io.berth.impl.os.FileTrees;
import io.berth.impl.os.Libc;
import io.berth.impl.os.Platform;
import io.berth.impl.probe.ChildExit;
import io.berth.impl.probe.Diagnosis;
import io.berth.impl.probe.ProbeProgram;
import io.berth.impl.serve.LoaderThread;
import io.berth.impl.serve.Loss;
import io.berth.impl.serve.LossSignal;
import io.berth.impl.support.Background;
import io.berth.impl.support.Deadline;
import io.berth.impl.support.Failure;
import io.berth.impl.support.Failure.Step;
import io.berth.impl.support.Gate;
import io.berth.impl.support.Refusal;
import io.berth.impl.support.Retry;
import io.berth.impl.support.Text;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One child process.
 *
 * <p>It is unstarted, then running, then ended: by {@link #end}, or by a crash, which raises its loss signal before any caller
 * hears of it. Only its watcher sees it end. A caller never returns while its call could still be running.
 */
public final class HostProcess {
    private static final Duration TICK = Duration.ofMillis(250);
    private static final Duration KILL_LIMIT = Duration.ofSeconds(10);
    private static final Duration OUTPUT_LIMIT = Duration.ofMillis(300);
    private static final int SHOWN_CHARS = 600;
    private static final int SIGKILL = 9;

    private static final List<Class<?>> CLASSES = List.of(
            HostMain.class, Wire.class, SharedRegion.class, Layout.class, Scalar.class, Signature.class, Memory.class);

    /**
     * What every host of a runtime needs.
     *
     * @param loadLimit for each call that loading or unloading makes
     */
    public record Supplies(SharedHeap tensors, Memory memory, Cache cache, Duration loadLimit) {}

    private final String backend;
    private final Isolation isolation;
    private final Supplies supplies;
    private final Consumer<String> log;
    private final BooleanSupplier wanted;
    private final LossSignal lossSignal = new LossSignal();
    private final Connections connections = new Connections();
    private final boolean standsInForContainer;

    /** For arguments and scopes. No other backend sees it, so an overrun there harms this one alone. */
    private final SharedHeap own;

    private final RemoteLinker linker;
    private final Map<Object, Object> loadedOnce = new ConcurrentHashMap<>();
    private final Gate running = new Gate();
    private volatile @Nullable Process process;
    private volatile @Nullable String killedBecause;
    private volatile boolean ending;
    private volatile boolean answered;

    /**
     * Prepares one that is killed as soon as it is not wanted.
     *
     * @param isolation null for a trial of what is to run in the container
     */
    public HostProcess(
            String backend,
            @Nullable Isolation isolation,
            Supplies supplies,
            Consumer<String> log,
            BooleanSupplier wanted) {
        this.backend = backend;
        this.isolation = Objects.requireNonNullElse(isolation, Isolation.DEFAULT);
        standsInForContainer = isolation == null;
        own = new SharedHeap(supplies.memory());
        this.supplies = supplies;
        this.log = log;
        this.wanted = wanted;
        linker = new RemoteLinker(this, own);
    }

    /** Starts it, unless that has been done. */
    synchronized void start() throws Refusal {
        if (process != null) {
            return;
        }
        if (Platform.current() != Platform.LINUX) {
            throw Step.LOAD.unloadable("cannot be isolated on " + Platform.current(), "remove isolation = process");
        }
        Path scratch = supplies.cache().newDirectory(".host");
        // These blocks keep both regions mapped.
        long anchor = supplies.tensors().allocate(0);
        long exitNote = own.allocateZeroed(Long.BYTES);
        Runnable cleanUp = () -> {
            supplies.tensors().free(anchor, 0);
            own.free(exitNote, Long.BYTES);
            own.close();
            FileTrees.delete(scratch);
        };
        try {
            Process started = builder(scratch, exitNote).start();
            process = started;
            Background.newThread("berth-host-" + backend, () -> watch(started, exitNote, cleanUp))
                    .start();
        } catch (IOException e) {
            cleanUp.run();
            throw Step.LOAD
                    .unloadable(
                            "cannot be given a process: " + Text.of(e), "this process must be able to run its own java")
                    .retryAfter(KILL_LIMIT);
        }
    }

    /** Starts it, and returns when it answers. */
    public void awaitUp() throws Refusal {
        start();
        try {
            release(claim());
        } catch (BackendCrashedException e) {
            throw lossSignal.whileLoading(e);
        }
    }

    private ProcessBuilder builder(Path scratch, long exitNote) throws IOException {
        List<String> command = ProbeProgram.install(
                scratch,
                Stream.concat(CLASSES.stream(), DynamicCall.CLASSES.stream()).toList(),
                List.of(
                        "-XX:TieredStopAtLevel=1",
                        // Compiling what runs only at the start would take a seventh of the start's processor time.
                        "-XX:CompileThresholdScaling=10",
                        "-Xmx96m",
                        "-Xmn4m",
                        "-XX:+DisableAttachMechanism",
                        // Nothing in an idle host wakes up.
                        "-XX:+IgnoreUnrecognizedVMOptions",
                        "-XX:+UnlockDiagnosticVMOptions",
                        "-XX:GuaranteedSafepointInterval=0",
                        "-XX:AsyncDeflationInterval=0"));
        Stream.concat(
                        Stream.of(ProcessHandle.current().pid(), isolation.stackBytes(), exitNote),
                        Stream.of(supplies.tensors().region(), own.region())
                                .flatMap(region -> Stream.of((long) region.descriptor(), region.base(), region.size())))
                .forEach(number -> command.add(number.toString()));
        ProcessBuilder builder = ProbeProgram.builder(command);
        Map<String, String> environment = builder.environment();
        environment.putAll(isolation.environment());
        // With this, a library's own handlers for faults chain to the JVM's, and do not replace them.
        Path chaining = Path.of(System.getProperty("java.home"), "lib", "libjsig.so");
        if (!standsInForContainer
                && Files.exists(chaining)
                && chaining.toString().matches("[^\\s:]+")) {
            environment.merge("LD_PRELOAD", chaining.toString(), (given, own) -> given + ":" + own);
        }
        return builder;
    }

    /** Only this thread sees the process end, so it must outlive a full heap. */
    private void watch(Process started, long exitNote, Runnable cleanUp) {
        Output output = new Output(log, started.getInputStream());
        Thread reader = Background.newThread("berth-output-" + backend, output::follow);
        Runnable awaitEnd = () -> awaitEnd(started, exitNote, output, reader);
        Runnable wakeCallers = connections::hostHasDied;
        reader.start();
        try {
            Retry.untilDone(awaitEnd);
        } finally {
            Retry.untilDone(wakeCallers);
            started.destroyForcibly();
            cleanUp.run();
            running.close();
        }
    }

    private void awaitEnd(Process started, long exitNote, Output output, Thread reader) {
        long tick = isolation.callTimeout().isZero()
                ? TICK.toNanos()
                : Math.min(TICK.toNanos(), isolation.callTimeout().toNanos() / 4);
        while (true) {
            try {
                while (!started.waitFor(tick, TimeUnit.NANOSECONDS)) {
                    connections.trim();
                    if (connections.isAnyOverdue()) {
                        kill(started, "was killed, because a call did not return within its limit");
                    } else if (!wanted.getAsBoolean()) {
                        kill(started, "was no longer wanted");
                    }
                }
                killGroup(started);
                reader.join(OUTPUT_LIMIT.toMillis());
                break;
            } catch (InterruptedException e) {
                // Other code may interrupt any thread, and that is no reason to end the process.
            }
        }
        if (!ending) {
            boolean calledExit = own.view(exitNote, Long.BYTES).getLong() != 0;
            lossSignal.raise(lossOf(new ChildExit(started.exitValue(), calledExit, output.tail())));
        }
    }

    private void kill(Process started, String why) {
        killedBecause = why;
        started.toHandle().destroyForcibly();
    }

    private static void killGroup(Process started) {
        Libc.call("kill", (int) -started.pid(), SIGKILL);
    }

    private Loss lossOf(ChildExit end) {
        String signal = end.signal();
        String how = killedBecause != null
                ? killedBecause + " (" + limits() + ")"
                : signal == null
                        ? "called exit(" + end.status() + ")"
                        : (end.wasKilled() ? "was killed (" : "crashed (") + signal + ")";
        String output = end.output().substring(Math.max(0, end.output().length() - SHOWN_CHARS));
        Refusal refusal = Step.LOAD.unloadable(how, output.isEmpty() ? null : output, Failure.ANOTHER_BUILD);
        boolean killed = killedBecause != null || end.wasKilled();
        return new Loss(refusal, killed ? Loss.Cause.KILLED : Loss.Cause.CRASHED, isolation.restartWait());
    }

    private String limits() {
        return (isolation.callTimeout().isZero() ? "" : "call.timeout is " + Text.of(isolation.callTimeout()) + "; ")
                + "probe.timeout, for loading, is " + Text.of(supplies.loadLimit());
    }

    /** Returns a connection for one call, which {@link #release} must follow. */
    Connection claim() {
        Connection connection = connections.claim();
        if (connection == null) {
            connection = connect();
        }
        if (LoaderThread.isCurrent()) {
            connection.limitTo(Deadline.in(supplies.loadLimit()));
        } else if (!isolation.callTimeout().isZero()) {
            connection.limitTo(Deadline.in(isolation.callTimeout()));
        }
        return connection;
    }

    private Connection connect() {
        Process started = process;
        if (started == null || lossSignal.loss() != null || !running.isOpen()) {
            throw notReached();
        }
        Connection connection;
        try {
            connection = new Connection();
        } catch (IOException e) {
            throw new BackendException("cannot connect to the process of " + backend + ": " + Text.of(e), e);
        }
        connection.limitTo(Deadline.in(supplies.loadLimit()));
        connections.add(connection);
        order(started, connection.order());
        boolean open = connection.awaitReply() != null;
        connection.limitTo(null);
        connection.dropDescriptors();
        if (!open) {
            connections.release(connection);
            throw notReached();
        }
        return connection;
    }

    private static void order(Process started, String line) {
        try {
            started.getOutputStream().write(line.getBytes(StandardCharsets.US_ASCII));
            started.getOutputStream().flush();
        } catch (IOException hostHasGone) {
            // The alarm follows.
        }
    }

    /** Sends the connection's request. The reply is valid until the connection is released. */
    ByteBuffer exchange(Connection connection) {
        ByteBuffer reply = connection.exchange();
        if (reply == null) {
            throw connection.isUnread() ? notReached() : cutShort();
        }
        if (!answered) {
            answered = true;
        }
        return reply;
    }

    void release(Connection connection) {
        connection.limitTo(null);
        connections.release(connection);
    }

    /** A process that was stopped has no successor to take the call. */
    private BackendCrashedException notReached() {
        boolean lost = lossSignal.loss() != null;
        String message = describeEnd("has ended, and this lease with it: it");
        return lost ? new Undelivered(message) : new BackendCrashedException(message);
    }

    BackendCrashedException cutShort() {
        return new BackendCrashedException(describeEnd("ended during this call, which is not repeated: it"));
    }

    private String describeEnd(String when) {
        Loss loss = lossSignal.loss();
        Failure failure = loss == null ? null : loss.refusal().failure();
        return "the process of backend " + backend + " " + when + " "
                + (failure == null ? "was stopped" : failure.cause())
                + (failure == null || failure.output() == null ? "" : "; its last output:\n" + failure.output());
    }

    /** Kills it with all that it has started, and waits a limited time for that. */
    public void end() {
        ending = true;
        Process started = process;
        if (started != null) {
            started.toHandle().destroyForcibly();
            running.awaitDrained(KILL_LIMIT);
        }
    }

    /** Refuses code that has taken over the handling of faults here, if it would do the same to the container. */
    public void requireFaultHandlersKept() throws Refusal {
        try {
            OptionalInt taken = standsInForContainer ? linker.takenSignal() : OptionalInt.empty();
            if (taken.isPresent()) {
                throw Diagnosis.tookSignal(taken.getAsInt(), null);
            }
        } catch (BackendCrashedException | UncheckedIOException e) {
            throw lossSignal.whileLoading(e);
        }
    }

    public boolean hasAnswered() {
        return answered;
    }

    public void forgetAnswers() {
        answered = false;
    }

    /** Returns zero unless it is running. */
    public long id() {
        Process started = process;
        return started != null && started.isAlive() ? started.pid() : 0;
    }

    public LossSignal lossSignal() {
        return lossSignal;
    }

    /** Returns the record of what this process can load only once. */
    public Map<Object, Object> loadedOnce() {
        return loadedOnce;
    }

    RemoteLinker linker() {
        return linker;
    }
}
