package io.berth.impl.reconcile;

import io.berth.impl.declare.Declaration;
import io.berth.impl.find.LibraryName;
import io.berth.impl.inspect.Sharing;
import io.berth.impl.inspect.Tree;
import io.berth.impl.load.Copy;
import io.berth.impl.os.Platform;
import io.berth.impl.probe.Prober;
import io.berth.impl.probe.Verdict;
import io.berth.impl.stage.Staged;
import io.berth.impl.stage.Stager;
import io.berth.impl.support.Failure;
import io.berth.impl.support.Failure.Step;
import io.berth.impl.support.Refusal;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a staged copy may become the next generation of its name.
 *
 * @param approved whether an operator has asked for the upgrade
 * @param wanted whether the candidate is still planned, and its files unchanged
 */
record Vetting(Assembly assembly, Prober prober, Succession succession, boolean approved, BooleanSupplier wanted) {
    private static final String OR_ISOLATE = "restart the JVM, or declare it with isolation = process";

    /** Returns the build to serve, with what was learnt of it, or null if the active generation stands for it. */
    @Nullable
    Build pass(Build bare) throws Refusal, InterruptedException {
        Declaration declaration = bare.candidate().declaration();
        Served active = succession.active();
        Served own = active != null && active.target() == null ? active : null;
        boolean sameContent = own != null && own.build().identity().equals(bare.identity());
        Build build = bare;
        if (own != null && own.build().isLike(bare) && own.works() && own.hasItsFiles()) {
            build = surveyedAgain(bare, own);
            if (build.seesTheSameAs(own.build())) {
                Optional.ofNullable(own.local()).ifPresent(code -> code.adopt(declaration));
                if (!declaration.lazy()) {
                    own.code().load();
                }
                return null;
            }
        }
        if (!approved) {
            succession.requireNotRolledBack(build.identity());
        }
        if (own != null) {
            requireSameMajorVersion(own.build().staged().tree(), build.staged().tree(), declaration);
        }
        build = build.with(build.isIsolated() ? Build.UNPROBED : probed(build), build.catalogue());
        build = build.catalogue() != null ? build : surveyed(build);
        if (own != null && !sameContent && own.works() && declaration.manual() && !approved) {
            throw Step.SWAP.held(
                    "is ready as an upgrade, and waits because of swap = manual",
                    "run berth:reload " + declaration.name());
        }
        requireNoRivalOps(build);
        return build;
    }

    /** Devices come and go, so a score is never taken from content. */
    private Build surveyedAgain(Build bare, Served active) throws Refusal, InterruptedException {
        if (bare.recognition() == null
                || bare.host() != null
                || bare.recognition().role().once()) {
            return bare;
        }
        try {
            return surveyed(bare);
        } catch (Refusal refusal) {
            if (refusal.failure().kind() == Failure.Kind.NOT_FOUND) {
                active.condemn(refusal);
            }
            throw refusal;
        }
    }

    /** An isolated library needs no child but its own, unless it has a catalogue to give or is lazy. */
    private Build surveyed(Build build) throws Refusal, InterruptedException {
        boolean needed = build.recognition() != null
                || (build.isIsolated() && build.candidate().declaration().lazy());
        if (!needed || Platform.current() != Platform.LINUX) {
            return build;
        }
        return build.with(build.verdict(), assembly.rehearse(build, wanted));
    }

    private Verdict probed(Build build) throws Refusal, InterruptedException {
        Declaration declaration = build.candidate().declaration();
        Build hosts = build.host() == null ? null : build.host().build();
        if (hosts != null) {
            return probe(
                    build,
                    new Prober.Predecessor(
                            hosts.staged(), hosts.candidate().declaration().init()));
        }
        Optional<Copy.Rival> rival = Assembly.copyOf(build, null).rival();
        if (rival.isPresent()) {
            throw rival.get().refusal();
        }
        if (build.staged().family() != null) {
            return probe(build, null);
        }
        requireNothingOpenedAtRunTime(build.staged());
        Verdict verdict = probe(build, null);
        requireLoadsBesideTheLast(build, declaration);
        return verdict;
    }

    private Verdict probe(Build build, Prober.@Nullable Predecessor before) throws Refusal, InterruptedException {
        return prober.probe(
                build.staged(),
                build.candidate().declaration(),
                before,
                assembly.cache(),
                assembly.settings().probeTimeout(),
                wanted);
    }

    /** An isolated host is given a new process, which all its plug-ins follow. This one is then tried again. */
    private void requireNoRivalOps(Build build) throws Refusal {
        Served host = build.host();
        Copy.Rival rival = host == null
                ? null
                : Assembly.copyOf(build, host.process()).rival().orElse(null);
        if (host == null || rival == null) {
            return;
        }
        Peers peers = assembly.surroundings().peers();
        Served other =
                rival.backend().equals(build.candidate().declaration().name()) ? null : peers.serving(rival.backend());
        if (other != null && other.build().claims().contains(rival.claim())) {
            throw Step.SWAP
                    .unsuitable(
                            "defines " + rival.claim() + ", as the backend " + rival.backend() + " does",
                            "remove one of the two")
                    .until(() -> !other.equals(peers.serving(rival.backend())));
        }
        if (host.process() == null) {
            throw rival.refusal();
        }
        peers.slots().apply(host.name()).ifPresent(slot -> slot.requestRenewalOf(host));
        throw Step.SWAP.held(
                "waits for " + host.name() + " to start a new process",
                "if that takes long, see berth why " + host.name());
    }

    /** Generations meet only in what they share. One that registers itself there may abort if it finds its name taken. */
    private void requireLoadsBesideTheLast(Build build, Declaration declaration) throws Refusal, InterruptedException {
        Staged staged = build.staged();
        Served last = succession.latestInThisProcess();
        if (last == null
                || !last.code().isLoaded()
                || last.build().host() != null
                || staged.tree().libraries().stream().noneMatch(library -> library.sharing() == Sharing.COMMON)) {
            return;
        }
        // Once the last one's copy has gone, a twin of the new one is the nearest thing.
        boolean gone = !last.build().staged().exists();
        Staged first = gone
                ? Stager.restage(declaration.name(), staged, null, assembly.cache())
                : last.build().staged();
        try {
            probe(
                    build,
                    new Prober.Predecessor(
                            first,
                            gone
                                    ? declaration.init()
                                    : last.build().candidate().declaration().init()));
        } catch (Refusal refusal) {
            Failure failure = refusal.failure();
            String cause =
                    "is an upgrade that waits for a restart or for isolation=process: it loads alone, but beside the loaded version it "
                            + failure.cause();
            throw new Refusal(new Failure(Step.PROBE, Failure.Kind.HELD, cause, failure.output(), OR_ISOLATE))
                    .until(refusal::isLifted);
        } finally {
            if (gone) {
                first.release();
            }
        }
    }

    static void require(BooleanSupplier wanted) {
        if (!wanted.getAsBoolean()) {
            throw new CancellationException();
        }
    }

    private static void requireSameMajorVersion(Tree old, Tree next, Declaration declaration) throws Refusal {
        LibraryName from =
                Optional.ofNullable(old.soname()).flatMap(LibraryName::parse).orElse(null);
        LibraryName to =
                Optional.ofNullable(next.soname()).flatMap(LibraryName::parse).orElse(null);
        if (from == null
                || to == null
                || !from.unversioned().equals(to.unversioned())
                || from.version().isEmpty()
                || to.version().isEmpty()) {
            return;
        }
        boolean named = declaration.libraries().stream()
                .flatMap(library -> LibraryName.parse(library).stream())
                .anyMatch(library -> library.major().equals(to.major()));
        if (!from.major().equals(to.major()) && !named) {
            throw Step.SWAP.unsuitable(
                    "is " + to + ", another major version than the " + from + " that serves",
                    "if its consumers can take that, declare library = " + to.unversioned() + "." + to.major());
        }
    }

    private void requireNothingOpenedAtRunTime(Staged staged) throws Refusal {
        Served latest = succession.latestInThisProcess();
        Optional<String> opened =
                latest == null || latest.build().staged().content().equals(staged.content())
                        ? Optional.empty()
                        : Objects.requireNonNull(latest.local()).openedAtRunTime();
        if (opened.isPresent()) {
            throw Step.SWAP.held(
                    "is an upgrade that waits for a restart or for isolation=process: the loaded version seems to have opened "
                            + opened.get() + " by itself, and the new one would get that old copy",
                    OR_ISOLATE + ", or link the library to that file so that both are swapped");
        }
    }
}
