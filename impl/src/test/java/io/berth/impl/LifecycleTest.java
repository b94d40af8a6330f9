package io.berth.impl;

import static io.berth.impl.Rig.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.berth.api.BackendException;
import io.berth.api.BackendProvider;
import io.berth.api.BackendUnavailableException;
import io.berth.api.Registration;
import io.berth.api.dto.CandidateDTO;
import io.berth.fixtures.Fixture;
import io.berth.fixtures.Traffic;
import io.berth.impl.Rig.Answer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** When a generation is loaded, prepared, swapped and ended. */
class LifecycleTest {
    private static final String HERE = ProcessHandle.current().pid() + " ";

    private final Rig rig = new Rig();
    private final Path journal = rig.root.resolve("journal");

    @AfterEach
    void stop() throws InterruptedException {
        rig.close();
    }

    @Test
    void newOneIsInitialisedBeforeTheOldOneIsFinished() {
        rig.declare("demo", Map.of("init", "start", "fini", "finish"));
        journaling(1);
        Answer demo = rig.provider("demo").bind(Answer.class);
        assertThat(demo.answer()).isEqualTo(101);
        journaling(2);
        rig.retired("demo", 1);
        assertThat(demo.answer()).isEqualTo(102);
        assertThat(eventsHere()).containsExactly("load 1", "start 1", "load 2", "start 2", "finish 1");
    }

    @Test
    void lazyBackendIsPublishedUnmappedAndLoadsAtFirstUseOrLookup() {
        rig.declare("demo", Map.of("load", "lazy"));
        journaling(1);
        BackendProvider service = rig.published("demo").newClient("bundle lazy");
        journaling(2);
        assertThat(rig.events).containsExactly("registered demo", "modified demo");
        assertThat(rig.generation("demo", 2).mapped).isFalse();
        assertThat(eventsHere()).isEmpty();
        assertThat(service.bind(Answer.class).answer()).isEqualTo(2);
        assertThat(eventsHere()).containsExactly("load 2");

        rig.declare("other", Map.of("library", rig.dropIn("demo").toString(), "load", "lazy"));
        assertThat(rig.settled("other").generations.get(0).mapped).isFalse();
        assertThat(rig.runtime.lookup("other")).isPresent();
        assertThat(rig.generation("other", 1).mapped).isTrue();
    }

    @Test
    void lazyBackendWhoseCopyWasDeletedIsCopiedAgain() throws InterruptedException {
        rig.declare("demo", Map.of("load", "lazy"));
        journaling(1);
        rig.sh("rm -r cache");
        assertThat(rig.runtime.await("demo", Rig.LIMIT).bind(Answer.class).answer())
                .isEqualTo(1);
        assertThat(rig.events).doesNotContain("unregistered demo");
    }

    @Test
    void manualUpgradeIsReportedAndWaitsForAReload() {
        rig.declare("demo", Map.of("swap", "manual"));
        Answer demo = rig.installAnswer("demo", 1).bind(Answer.class);
        rig.installAnswer("demo", 2);
        assertThat(rig.firstCandidate("demo").verdict).isEqualTo(CandidateDTO.Verdict.HELD);
        assertThat(demo.answer()).isEqualTo(1);

        rig.runtime.reload("demo");
        rig.settled("demo");
        assertThat(demo.answer()).isEqualTo(2);
        rig.installAnswer("demo", 3);
        assertThat(demo.answer()).isEqualTo(2);
        assertThatThrownBy(() -> rig.runtime.reload("unknown")).isInstanceOf(BackendUnavailableException.class);
    }

    @Test
    void rollbackServesThePreviousCopyUntilTheFilesChangeOrAReload() throws InterruptedException {
        Answer demo = rig.installAnswer("demo", 1, "-Wl,-soname,libdemo.so").bind(Answer.class);
        assertThatThrownBy(() -> rig.runtime.rollback("demo"))
                .isInstanceOf(BackendException.class)
                .hasMessageContaining("no previous generation");
        try (Traffic traffic = Load.on(demo, 1, 2, 3)) {
            rig.installAnswer("demo", 2, "-Wl,-soname,libdemo.so");
            rig.runtime.rollback("demo");
            assertThat(rig.settled("demo").reason).contains("was rolled back");
            rig.sh("cp prefix/lib/berth/libdemo.so again; cp again prefix/lib/berth/libdemo.so");
            assertThat(rig.settled("demo").reason).contains("was rolled back");
            assertThat(demo.answer()).isEqualTo(1);

            rig.runtime.reload("demo");
            rig.settled("demo");
            assertThat(demo.answer()).isEqualTo(2);
            rig.runtime.rollback("demo");
            assertThat(demo.answer()).isEqualTo(1);
            rig.installAnswer("demo", 3);
            assertThat(demo.answer()).isEqualTo(3);
        }
    }

    @Test
    void waitingOnAStoppedRuntimeFailsAtOnce() throws InterruptedException {
        Rig stopped = new Rig();
        stopped.close();
        assertThatThrownBy(() -> stopped.runtime.awaitSettled(Duration.ofDays(1)))
                .isInstanceOf(BackendUnavailableException.class)
                .hasMessageContaining("stopped");
    }

    @Test
    void rollbackCannotLoadWhatTheChecksumForbids() {
        rig.installAnswer("demo", 1);
        rig.installAnswer("demo", 2);
        rig.declare(
                "demo",
                Map.of("sha256", rig.sh("sha256sum " + rig.dropIn("demo")).substring(0, 64)));
        rig.settled("demo");
        assertThatThrownBy(() -> rig.runtime.rollback("demo")).hasMessageContaining("its declaration asks for");
    }

    @Test
    void constructorHasAMainThreadsStackWhoeverLoadsIt() throws InterruptedException {
        rig.declare("demo", Map.of("load", "lazy"));
        Fixture.build(
                "hostile.c",
                rig.dropIn("demo"),
                "-DMISCHIEF=volatile char big[4 << 20]; for (int i = sizeof big; i-- > 0;) big[i] = 1");
        assertThat(rig.runtime.await("demo", Rig.LIMIT).bind(Answer.class).answer())
                .isEqualTo(666);
    }

    @Test
    void stepRunsNowAndOnEachNewGenerationBeforeItServes() {
        BackendProvider provider = rig.installAnswer("demo", 1);
        Answer serving = provider.bind(Answer.class);
        List<String> seen = new CopyOnWriteArrayList<>();
        provider.prepare(
                lease -> seen.add(lease.bind(Answer.class).answer() + " while " + serving.answer() + " serves"));
        rig.installAnswer("demo", 2);
        assertThat(seen).containsExactly("1 while 1 serves", "2 while 1 serves");
    }

    @Test
    void upgradeThatAStepRefusesGoesThroughOnceThatStepIsGone() {
        BackendProvider provider = rig.installAnswer("demo", 1);
        Answer demo = provider.bind(Answer.class);
        Registration step = provider.prepare(lease ->
                assertThat(lease.bind(Answer.class).answer()).as("the answer").isOdd());
        rig.installAnswer("demo", 2);
        assertThat(rig.settled("demo").reason).contains("was refused by a step of bundle test", "the answer");
        assertThat(demo.answer()).isEqualTo(1);

        step.close();
        await("the upgrade").until(() -> demo.answer() == 2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"none", "process"})
    void upgradeThatAConsumerRefusesIsRetired(String isolation) {
        rig.declare("demo", Map.of("isolation", isolation));
        rig.installAnswer("demo", 1).bind(Answer.class);

        Fixture.build("dependency.c", rig.dropIn("demo"), "-DDEPENDENCY=1");

        assertThat(rig.settled("demo").reason).contains("lacks symbol answer");
        // A copy is deleted when its generation has retired.
        Rig.await("the refused copy to go")
                .until(() ->
                        rig.sh("printf '%s\\n' cache/runs/*/demo-*").lines().count() == 1);
    }

    @Test
    void bindWaitsForAnUpgradeThatMayBringItsFunction() {
        interface Newer {
            int dependency();
        }
        BackendProvider provider = rig.installAnswer("demo", 1);

        Fixture.build("dependency.c", rig.dropIn("demo"), "-DDEPENDENCY=2");

        assertThat(provider.bind(Newer.class).dependency()).isEqualTo(2);
    }

    @Test
    void stepThatRunsOutOfMemoryIsTriedAgain() {
        BackendProvider provider = rig.installAnswer("demo", 1);
        AtomicInteger runs = new AtomicInteger();
        provider.prepare(lease -> {
            if (runs.incrementAndGet() == 2) {
                throw new OutOfMemoryError("on purpose");
            }
        });

        Fixture.answering(2, rig.dropIn("demo"));

        Rig.await("the upgrade").until(() -> rig.runtime.status("demo").generation == 2);
        assertThat(rig.warnings).singleElement().asString().contains("OutOfMemoryError", "it is tried again");
    }

    @Test
    void rollbackLeavesAFileThatIsStillSettlingToItsTrial() throws InterruptedException {
        Answer demo = rig.installAnswer("demo", 1).bind(Answer.class);
        rig.installAnswer("demo", 2);
        rig.configure("settle", "10m");
        rig.settled("demo");
        Fixture.answering(3, rig.dropIn("demo"));
        Rig.await("the file to be seen")
                .until(() -> rig.runtime.status("demo").candidates.get(0).verdict != CandidateDTO.Verdict.SERVING);

        rig.runtime.rollback("demo");

        assertThat(demo.answer()).isEqualTo(1);
        assertThat(rig.runtime.status("demo").candidates.get(0).failure).isNull();
    }

    @Test
    void stepThatFailsAtOnceIsNotRegistered() {
        BackendProvider provider = rig.installAnswer("demo", 1);
        assertThatThrownBy(() -> provider.prepare(lease -> {
                    throw new ArithmeticException();
                }))
                .isInstanceOf(ArithmeticException.class);
        assertThat(rig.installAnswer("demo", 2).bind(Answer.class).answer()).isEqualTo(2);
    }

    @Test
    void hangingProbeDelaysNoOtherBackendAndIsDroppedForANewFile() {
        rig.configure("probe.timeout", "30m");
        Answer other = rig.installAnswer("other", 1).bind(Answer.class);
        int hanging = Runtime.getRuntime().availableProcessors() + 1;
        for (int i = 0; i < hanging; i++) {
            Fixture.build(
                    "hostile.c",
                    rig.dropIn("stuck" + i),
                    "-DMISCHIEF=fclose(fopen(\"" + rig.root + "/hung" + i + "\", \"w\")); pause()");
            Path sign = rig.root.resolve("hung" + i);
            await("the constructor").until(() -> Files.exists(sign));
        }
        rig.installAnswer("other", 2);
        assertThat(other.answer()).isEqualTo(2);
        assertThat(rig.installAnswer("newcomer", 3).bind(Answer.class).answer()).isEqualTo(3);
        assertThat(rig.runtime.status("stuck0").candidates.get(0).verdict).isEqualTo(CandidateDTO.Verdict.PENDING);

        assertThat(rig.installAnswer("stuck0", 4).bind(Answer.class).answer()).isEqualTo(4);
    }

    @Test
    void contentIsProbedOnceEvenByTheNextRuntimeUnlessItsVerdictIsDamaged() throws InterruptedException {
        journaling(1);
        journaling(2);
        journaling(1);
        assertThat(rig.settled("demo").generation).isEqualTo(3);
        assertThat(probes()).isEqualTo(2);

        try (Rig next = new Rig("prefixes", rig.prefix.toString(), "cache", rig.cache.toString())) {
            next.provider("demo");
            assertThat(probes()).isEqualTo(2);
        }
        rig.sh("for verdict in cache/verdicts/*; do echo true >> $verdict; done");
        journaling(2);
        assertThat(probes()).isEqualTo(3);
        assertThat(rig.settled("demo").isolationReason)
                .as("a probe that starts cold finds no sign")
                .isNull();
    }

    @Test
    void failedProbeIsRepeatedOnlyOnReload() {
        Path permit = rig.root.resolve("permit");
        Fixture.build("hostile.c", rig.dropIn("demo"), "-DMISCHIEF=if (access(\"" + permit + "\", F_OK)) exit(1)");
        assertThat(rig.settled("demo").reason).contains("called exit(1)");
        rig.sh("touch permit prefix/lib/berth/libdemo.so");
        assertThat(rig.settled("demo").reason).contains("called exit(1)");
        rig.runtime.reload("demo");
        assertThat(rig.provider("demo").bind(Answer.class).answer()).isEqualTo(666);
    }

    private void journaling(int answer) {
        Fixture.build("lifecycle.c", rig.dropIn("demo"), "-DANSWER=" + answer, "-DJOURNAL=\"" + journal + "\"");
        rig.settled("demo");
    }

    private List<String> eventsHere() {
        return rig.sh("cat journal")
                .lines()
                .filter(line -> line.startsWith(HERE))
                .map(line -> line.substring(HERE.length()))
                .toList();
    }

    private long probes() {
        return rig.sh("cat journal")
                .lines()
                .filter(line -> !line.startsWith(HERE))
                .count();
    }
}
