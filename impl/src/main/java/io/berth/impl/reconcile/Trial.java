package io.berth.impl.reconcile;

import io.berth.impl.declare.Isolation;
import io.berth.impl.declare.Settings;
import io.berth.impl.find.Candidate;
import io.berth.impl.find.Observation;
import io.berth.impl.inspect.Inspection;
import io.berth.impl.inspect.Library;
import io.berth.impl.inspect.Tree;
import io.berth.impl.load.Adapters;
import io.berth.impl.load.Copy;
import io.berth.impl.os.Platform;
import io.berth.impl.probe.Prober;
import io.berth.impl.stage.Staged;
import io.berth.impl.stage.Stager;
import io.berth.impl.support.Failure.Step;
import io.berth.impl.support.Refusal;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Takes one candidate as far as it goes: inspect, stage, probe, survey, load, publish.
 *
 * @param isolation as the name's declarations ask
 * @param approved whether an operator has asked for the upgrade
 * @param planned whether the candidate is still wanted
 */
record Trial(
        Assembly assembly,
        Prober prober,
        Succession succession,
        @Nullable Isolation isolation,
        boolean approved,
        BooleanSupplier planned) {

    /** A candidate's files, and what they were taken for. */
    private record Subject(
            Attempt attempt,
            Adapters.@Nullable Recognition recognition,
            @Nullable Served host) {}

    Attempt run(Attempt waiting) throws InterruptedException {
        Surroundings surroundings = assembly.surroundings();
        Candidate candidate = waiting.candidate();
        long adapters = surroundings.adapters().version();
        Inspection inspection = inspect(candidate, null);
        Adapters.Recognition recognition = inspection.tree().libraries().isEmpty()
                ? null
                : surroundings
                        .adapters()
                        .recognise(candidate.path(), inspection.tree().root())
                        .orElse(null);
        String hostName = recognition == null || recognition.role().host() == null
                ? null
                : Objects.requireNonNullElse(
                        candidate.declaration().host(), recognition.role().host());
        Served host = hostName == null ? null : surroundings.peers().host(hostName);
        if (host != null) {
            inspection = inspect(candidate, host);
        }
        BooleanSupplier devicesChanged =
                recognition == null || hostName != null || recognition.role().once()
                        ? () -> false
                        : surroundings.deviceSigns().changedSinceNow();
        Attempt.Context context = new Attempt.Context(
                hostName,
                () -> surroundings.adapters().version() != adapters
                        || devicesChanged.getAsBoolean()
                        || (hostName != null
                                && !Objects.equals(surroundings.peers().host(hostName), host)));

        Observation seen = waiting.seen().followedBy(inspection.stamps());
        Attempt.Waiting pause = new Attempt.Waiting(stillnessFor(candidate, inspection.tree()), false);
        Attempt attempt = new Attempt(candidate, seen, inspection.tree(), context, pause);
        if (!attempt.due(pause).hasPassed()) {
            return attempt;
        }
        Optional<Runnable> hostHeld =
                host == null ? Optional.empty() : host.generation().hold();
        try {
            if (hostName != null) {
                requireHost(hostName, host, recognition, hostHeld.isPresent());
            }
            if (inspection.refusal() != null) {
                throw softened(inspection, candidate);
            }
            return attempt.with(new Attempt.Accepted(stageAndServe(new Subject(attempt, recognition, host))));
        } catch (Refusal refusal) {
            // A file that changed meanwhile, or a trial that was called off, was judged half-way.
            return seen.holds() && planned.getAsBoolean()
                    ? attempt.refused(refusal, assembly.settings().devicesPoll())
                    : attempt;
        } catch (CancellationException outdated) {
            return attempt;
        } finally {
            hostHeld.ifPresent(Runnable::run);
        }
    }

    private Inspection inspect(Candidate candidate, @Nullable Served host) {
        Isolation environment = host != null ? host.build().isolation() : isolation;
        return Inspection.of(
                candidate,
                assembly.surroundings().host(),
                assembly.settings(),
                environment == null ? List.of() : environment.libraryPath(),
                host == null ? Tree.EMPTY : host.build().staged().tree());
    }

    private static void requireHost(
            String name, @Nullable Served host, Adapters.@Nullable Recognition recognition, boolean held)
            throws Refusal {
        if (Platform.current() != Platform.LINUX) {
            throw Step.INSPECT.unloadable(
                    "is a plug-in, and those do not load on " + Platform.current(), "run it on Linux");
        }
        if (host == null || !held) {
            throw Peers.waitingFor(name);
        }
        if (recognition == null
                || host.build().adapter() != recognition.adapter()
                || host.build().host() != null) {
            throw Step.SURVEY.absent(
                    "is a plug-in that waits for " + name + " to be a backend of its own ABI",
                    "name its host in the key 'host'");
        }
    }

    /** A bundle carries its library to every machine, so there a missing dependency is what absence looks like. */
    private static Refusal softened(Inspection inspection, Candidate candidate) {
        Refusal refusal = Objects.requireNonNull(inspection.refusal());
        boolean absent = candidate.declaration().optional()
                && CarriedFiles.isCarried(candidate.path())
                && !inspection.tree().missing().isEmpty();
        return absent
                ? Step.INSPECT.absent(
                        refusal.failure().cause(), refusal.failure().advice())
                : refusal;
    }

    /** A dependency that has vanished gets its grace, or a copy of it elsewhere would serve for a moment. */
    private Duration stillnessFor(Candidate candidate, Tree tree) {
        Settings settings = assembly.settings();
        Served active = succession.active();
        boolean lostDependency = active != null
                && active.build().candidate().path().equals(candidate.path())
                && active.build().staged().tree().privateLibraries().stream()
                        .anyMatch(old -> old.neededBy() != null && isReplacedFromElsewhere(old, tree));
        return lostDependency && settings.grace().compareTo(settings.settle()) > 0
                ? settings.grace()
                : settings.settle();
    }

    private static boolean isReplacedFromElsewhere(Library old, Tree tree) {
        return tree.byName().containsKey(old.name())
                && Files.notExists(old.path())
                && tree.libraries().stream().anyMatch(now -> now.equals(old.neededBy()));
    }

    private String stageAndServe(Subject subject) throws Refusal, InterruptedException {
        Attempt attempt = subject.attempt();
        Candidate candidate = attempt.candidate();
        Served host = subject.host();
        Staged staged = Stager.stage(
                candidate.declaration(),
                attempt.tree(),
                familyOf(subject),
                host == null ? null : host.build().staged(),
                assembly.cache());
        boolean taken = false;
        try {
            BooleanSupplier wanted =
                    () -> planned.getAsBoolean() && attempt.seen().holds();
            Vetting.require(wanted);
            staged.requireChecksum(candidate.declaration().sha256());
            Build bare = new Build(
                    candidate,
                    staged,
                    Build.UNPROBED,
                    host == null ? isolation : null,
                    subject.recognition(),
                    null,
                    host);
            Build build = new Vetting(assembly, prober, succession, approved, wanted).pass(bare);
            if (build != null) {
                Vetting.require(planned);
                succession.serve(build, assembly, planned);
                taken = true;
            }
            return bare.identity();
        } finally {
            if (!taken) {
                staged.release();
            }
        }
    }

    private static @Nullable String familyOf(Subject subject) {
        Adapters.Recognition recognition = subject.recognition();
        if (subject.host() != null) {
            return null;
        }
        return recognition != null && recognition.role().once()
                ? recognition.abi()
                : Copy.knownFamily(subject.attempt().tree()).orElse(null);
    }
}
