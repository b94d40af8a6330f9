package io.berth.impl.reconcile;

import io.berth.impl.cache.Cache;
import io.berth.impl.declare.Declaration;
import io.berth.impl.declare.Settings;
import io.berth.impl.find.Candidate;
import io.berth.impl.find.Host;
import io.berth.impl.find.LibraryName;
import io.berth.impl.inspect.Inspection;
import io.berth.impl.inspect.Library;
import io.berth.impl.inspect.Sharing;
import io.berth.impl.inspect.Tree;
import io.berth.impl.probe.Prober;
import io.berth.impl.probe.Verdict;
import io.berth.impl.stage.Staged;
import io.berth.impl.stage.Stager;
import io.berth.impl.support.Failure;
import io.berth.impl.support.Failure.Step;
import io.berth.impl.support.Refusal;
import io.berth.impl.watch.Observation;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;

/**
 * Takes one candidate as far as it goes: inspect, stage, probe, load, publish.
 *
 * @param approved whether an operator has asked for the upgrade
 * @param planned whether the candidate is still wanted
 */
record Trial(
        Host host,
        Settings settings,
        Cache cache,
        Prober prober,
        Succession succession,
        boolean approved,
        BooleanSupplier planned) {

    Attempt run(Attempt waiting) throws InterruptedException {
        Candidate candidate = waiting.candidate();
        Inspection inspection = Inspection.of(candidate, host, settings);
        Observation seen = waiting.seen().followedBy(inspection.stamps());
        Attempt.Waiting pause = new Attempt.Waiting(stillnessFor(candidate, inspection.tree()), false);
        Attempt attempt = new Attempt(candidate, seen, inspection.tree(), pause);
        if (!attempt.due(pause).hasPassed()) {
            return attempt;
        }
        try {
            if (inspection.refusal() != null) {
                throw inspection.refusal();
            }
            return attempt.with(new Attempt.Accepted(stageAndServe(attempt)));
        } catch (Refusal refusal) {
            // A file that changed meanwhile was judged half-way.
            return seen.holds() ? attempt.with(new Attempt.Refused(refusal)) : attempt;
        } catch (CancellationException outdated) {
            return attempt;
        }
    }

    /** A dependency that has vanished gets its grace, or a copy of it elsewhere would serve for a moment. */
    private Duration stillnessFor(Candidate candidate, Tree tree) {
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

    private String stageAndServe(Attempt attempt) throws Refusal, InterruptedException {
        Candidate candidate = attempt.candidate();
        Declaration declaration = candidate.declaration();
        Staged staged = Stager.stage(declaration.name(), attempt.tree(), cache);
        boolean taken = false;
        try {
            BooleanSupplier wanted =
                    () -> planned.getAsBoolean() && attempt.seen().holds();
            require(wanted);
            staged.requireChecksum(declaration.sha256());
            String identity = Build.identity(staged, declaration);
            Served active = succession.active();
            boolean same = active != null && active.build().identity().equals(identity);
            if (active != null && same && active.works() && active.hasItsFiles()) {
                active.code().adopt(declaration);
                if (!declaration.lazy()) {
                    active.code().load();
                }
                return identity;
            }
            if (!approved) {
                succession.requireNotRolledBack(identity);
            }
            if (active != null) {
                requireSameMajorVersion(active.build().staged().tree(), attempt.tree(), declaration);
            }
            requireNothingOpenedAtRunTime(identity);
            Verdict verdict = prober.probe(staged, declaration, null, cache, settings.probeTimeout(), wanted);
            requireLoadsBesideTheLast(staged, declaration, wanted);
            if (active != null && !same && active.works() && declaration.manual() && !approved) {
                throw Step.SWAP.held(
                        "is ready as an upgrade, and waits because of swap = manual",
                        "run berth:reload " + declaration.name());
            }
            require(planned);
            succession.serve(new Build(candidate, staged, verdict));
            taken = true;
            return identity;
        } finally {
            if (!taken) {
                staged.release();
            }
        }
    }

    /** Generations meet only in what they share. One that registers itself there may abort if it finds its name taken. */
    private void requireLoadsBesideTheLast(Staged staged, Declaration declaration, BooleanSupplier wanted)
            throws Refusal, InterruptedException {
        Served last = succession.latest();
        if (last == null
                || !last.code().isLoaded()
                || staged.tree().libraries().stream().noneMatch(library -> library.sharing() == Sharing.COMMON)) {
            return;
        }
        // Once the last one's copy has gone, a twin of the new one is the nearest thing.
        boolean gone = !last.build().staged().exists();
        Staged first = gone
                ? Stager.restage(declaration.name(), staged, cache)
                : last.build().staged();
        try {
            Prober.Predecessor before = new Prober.Predecessor(
                    first,
                    gone
                            ? declaration.init()
                            : last.build().candidate().declaration().init());
            prober.probe(staged, declaration, before, cache, settings.probeTimeout(), wanted);
        } catch (Refusal refusal) {
            Failure failure = refusal.failure();
            String cause = "is an upgrade that waits for a restart: it loads alone, but beside the loaded version it "
                    + failure.cause();
            throw new Refusal(new Failure(Step.PROBE, Failure.Kind.HELD, cause, failure.output(), "restart the JVM"))
                    .until(refusal::isLifted);
        } finally {
            if (gone) {
                first.release();
            }
        }
    }

    private static void require(BooleanSupplier wanted) {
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

    private void requireNothingOpenedAtRunTime(String identity) throws Refusal {
        Served latest = succession.latest();
        Optional<String> opened = latest == null || latest.build().identity().equals(identity)
                ? Optional.empty()
                : latest.code().openedAtRunTime();
        if (opened.isPresent()) {
            throw Step.SWAP.held(
                    "is an upgrade that waits for a restart: the loaded version seems to have opened " + opened.get()
                            + " by itself, and the new one would get that old copy",
                    "restart the JVM, or link the library to that file so that both are swapped");
        }
    }
}
