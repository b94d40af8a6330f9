package io.berth.impl.reconcile;

import io.berth.api.op.Catalogue;
import io.berth.impl.declare.Declaration;
import io.berth.impl.declare.Isolation;
import io.berth.impl.declare.Settings;
import io.berth.impl.load.AdaptedCode;
import io.berth.impl.load.Copy;
import io.berth.impl.load.NativeCode;
import io.berth.impl.load.isolated.HostProcess;
import io.berth.impl.load.isolated.RemoteCode;
import io.berth.impl.os.Cache;
import io.berth.impl.os.Mappings;
import io.berth.impl.probe.ChildPermit;
import io.berth.impl.serve.Code;
import io.berth.impl.serve.Loss;
import io.berth.impl.support.Failure;
import io.berth.impl.support.Failure.Step;
import io.berth.impl.support.Refusal;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Makes the code of builds: in this process or a child, and bare or with an adapter. */
record Assembly(Surroundings surroundings, Settings settings, Cache cache) {
    /**
     * The code of one generation.
     *
     * @param release lets go of a plug-in's host
     */
    record Parts(
            Code code, @Nullable NativeCode local, @Nullable HostProcess process, Runnable release) {}

    /** Loads nothing. The caller sees to it that the code retires. A process is killed as soon as it is not wanted. */
    Parts assemble(Build build, long number, BooleanSupplier wanted, BiConsumer<Mappings, String> whenKeptMapped) {
        Served host = build.host();
        Runnable release = host == null ? () -> {} : host.generation().hold().orElseThrow(CancellationException::new);
        Declaration declaration = build.candidate().declaration();
        HostProcess process = host != null ? host.process() : null;
        if (host == null && build.isolation() != null) {
            String name = declaration.name();
            process = newProcess(
                    name, build.isolation(), line -> surroundings.log().info(name + ": " + line), wanted);
        }
        Copy copy = copyOf(build, process);
        NativeCode local = process != null
                ? null
                : new NativeCode(
                        copy, declaration, build.verdict(), surroundings.linker(), surroundings.wake(), whenKeptMapped);
        Code library = local != null
                ? local
                : new RemoteCode(Objects.requireNonNull(process), host == null, copy, declaration, surroundings.wake());
        return new Parts(
                adapted(library, copy, number, build, host == null ? null : host.code()), local, process, release);
    }

    /** Returns the copy as the process that it would serve in sees it. */
    static Copy copyOf(Build build, @Nullable HostProcess process) {
        return new Copy(
                build.candidate().declaration().name(),
                build.staged(),
                build.claims(),
                process != null ? process.loadedOnce() : System.getProperties());
    }

    private Code adapted(Code library, Copy copy, long number, Build build, @Nullable Code host) {
        return build.recognition() == null
                ? library
                : new AdaptedCode(
                        library,
                        copy,
                        number,
                        build.recognition(),
                        build.catalogue(),
                        (AdaptedCode) host,
                        new AdaptedCode.Supplies(
                                surroundings.tensors(),
                                surroundings.background(),
                                surroundings.log(),
                                surroundings.wake()));
    }

    private HostProcess newProcess(
            String name, @Nullable Isolation isolation, Consumer<String> log, BooleanSupplier wanted) {
        HostProcess.Supplies supplies = new HostProcess.Supplies(
                surroundings.sharedHeap(), surroundings.linker().memory(), cache, settings.probeTimeout());
        return new HostProcess(name, isolation, supplies, log, wanted);
    }

    /**
     * Takes a build through its whole life in a child process, after its host if it has one. The caller holds that host.
     *
     * @return what it says of itself there, if it has an adapter
     * @throws CancellationException when the answer is no longer wanted
     */
    @Nullable
    Catalogue rehearse(Build build, BooleanSupplier wanted) throws Refusal, InterruptedException {
        Build hosts = build.host() == null ? null : build.host().build();
        Isolation isolation = (hosts != null ? hosts : build).isolation();
        HostProcess process = newProcess(build.candidate().declaration().name(), isolation, line -> {}, wanted);
        Code host = hosts == null ? null : inChild(hosts, process, null);
        Code code = inChild(build, process, host);
        Refusal refusal = null;
        try (ChildPermit turn = ChildPermit.await(wanted)) {
            process.awaitUp();
            turn.childIsUp();
            code.load();
            process.requireFaultHandlersKept();
        } catch (Refusal e) {
            refusal = e;
        } finally {
            code.retire();
            Optional.ofNullable(host).ifPresent(Code::retire);
            process.end();
        }
        if (!wanted.getAsBoolean()) {
            throw new CancellationException();
        }
        if (refusal != null) {
            throw refusal;
        }
        Loss loss = process.lossSignal().loss();
        if (loss != null) {
            Failure failure = loss.refusal().failure();
            throw Step.SURVEY.unloadable(
                    failure.cause() + " while closing in a child process", failure.output(), failure.advice());
        }
        return code.catalogue();
    }

    private Code inChild(Build build, HostProcess process, @Nullable Code host) {
        Copy copy = copyOf(build, process);
        return adapted(
                new RemoteCode(process, false, copy, build.candidate().declaration(), () -> {}), copy, 0, build, host);
    }
}
