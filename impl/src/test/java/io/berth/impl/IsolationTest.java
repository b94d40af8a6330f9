package io.berth.impl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.berth.api.BackendCrashedException;
import io.berth.api.BackendProvider;
import io.berth.api.BackendUnavailableException;
import io.berth.api.Lease;
import io.berth.api.bind.Pointer;
import io.berth.api.dto.BackendDTO;
import io.berth.api.op.Op;
import io.berth.api.op.Tensor;
import io.berth.fixtures.Fixture;
import io.berth.fixtures.Traffic;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A backend in a process of its own. */
class IsolationTest {
    /** What {@code faulty.c} exports. */
    interface Faulty extends Rig.Answer {
        int fault(int kind);

        int set_state(int value);

        int get_state();

        int swap_of_thread(int value);

        String variable(String name);

        int use_stack(long kibibytes);

        int start_child();

        int meet(int count);

        void fill(byte[] bytes, long count);
    }

    /** What the exception says of each fault, by its number. */
    static final List<String> FAULTS = List.of(
            "crashed (SIGSEGV)",
            "crashed (SIGABRT)",
            "called exit(139)",
            "crashed (SIGSEGV)",
            "did not return within its limit",
            "was killed (SIGKILL)");

    static final int ENDLESS_LOOP = 4;

    @AutoClose
    private final Rig rig = new Rig();

    static BackendProvider isolated(Rig rig, String... keysAndValues) {
        Map<String, String> keys = new HashMap<>(Map.of("isolation", "process", "restart.wait", "60s"));
        for (int i = 0; i < keysAndValues.length; i += 2) {
            keys.put(keysAndValues[i], keysAndValues[i + 1]);
        }
        rig.declare("demo", keys);
        return rig.install("demo", "faulty.c", "-DANSWER=1");
    }

    private long process() {
        return rig.generation("demo", rig.settled("demo").generation).process;
    }

    @Test
    void crashFailsItsCallWithTheSignalAndTheOutputAndTheNextCallFindsAPreparedProcess() {
        BackendProvider demo = isolated(rig);
        Faulty faulty = demo.bind(Faulty.class);
        demo.prepare(lease -> lease.bind(Faulty.class).set_state(5));
        Lease lease = demo.acquire();
        Faulty leased = lease.bind(Faulty.class);
        faulty.set_state(6);

        assertThatThrownBy(() -> faulty.fault(0))
                .isInstanceOf(BackendCrashedException.class)
                .hasMessageContainingAll("backend demo", "not repeated", "SIGSEGV", "about to do fault 0");

        assertThat(faulty.get_state()).isEqualTo(5);
        assertThat(lease.isCurrent()).isFalse();
        assertThatThrownBy(leased::get_state)
                .isInstanceOf(BackendCrashedException.class)
                .hasMessageContaining("this lease");
        assertThat(rig.settled("demo").crashes).isEqualTo(1);
        assertThat(rig.events).doesNotContain("unregistered demo");
        assertThat(rig.lines).contains("demo: about to do fault 0");
    }

    @Test
    void callThatItsProcessDiedBeforeReadingRunsInTheNextProcess() {
        Faulty faulty = isolated(rig).bind(Faulty.class);
        byte[] bytes = new byte[2];
        killBeforeItReadsTheNextCall();

        faulty.fill(bytes, 1);

        assertThat(bytes[0]).isNotZero();
        assertThat(bytes[1]).isZero();
        assertThat(rig.settled("demo").crashes).isEqualTo(1);
        rig.retired("demo", 1);
    }

    @Test
    void deathOfADrainingProcessIsLogged() {
        try (Lease lease = isolated(rig).acquire()) {
            rig.install("demo", "faulty.c", "-DANSWER=2");

            assertThatThrownBy(() -> lease.bind(Faulty.class).fault(1)).isInstanceOf(BackendCrashedException.class);

            assertThat(rig.warnings).endsWith("demo: the process of the draining generation 1 crashed (SIGABRT)");
        }
    }

    @Test
    void leaseWhoseProcessDiedBeforeReadingACallIsNotToldThatTheCallWasRunning() {
        try (Lease lease = isolated(rig).acquire()) {
            Faulty leased = lease.bind(Faulty.class);
            killBeforeItReadsTheNextCall();

            assertThatThrownBy(leased::answer)
                    .isInstanceOf(BackendCrashedException.class)
                    .hasMessageContaining("has ended, and this lease with it: it was killed (SIGKILL)");
        }
    }

    /** Holds the process still, to widen the moment between its death and the news of it. */
    private void killBeforeItReadsTheNextCall() {
        assertThat(rig.provider("demo").bind(Faulty.class).answer()).isEqualTo(1);
        long process = process();
        rig.sh("kill -STOP " + process);
        Rig.await("every thread to stop")
                .until(() -> rig.sh("grep -h ^State /proc/" + process + "/task/*/status")
                        .lines()
                        .allMatch(state -> state.contains("stopped")));
        Thread caller = Thread.currentThread();
        new Thread(() -> {
                    try {
                        Rig.await("the call to be sent")
                                .until(() -> Stream.of(caller.getStackTrace())
                                        .anyMatch(frame -> frame.getMethodName().equals("sleepUntilTurn")));
                    } finally {
                        rig.sh("kill -KILL " + process);
                    }
                })
                .start();
    }

    @Test
    void processHasItsOwnEnvironmentAndStack() {
        Faulty faulty = isolated(rig, "environment", "CUDA_VISIBLE_DEVICES=0,1, OMP_NUM_THREADS = 2", "stack", "64m")
                .bind(Faulty.class);

        assertThat(faulty.variable("CUDA_VISIBLE_DEVICES")).isEqualTo("0,1");
        assertThat(faulty.variable("OMP_NUM_THREADS")).isEqualTo("2");
        assertThat(faulty.variable("NO_SUCH_VARIABLE")).isNull();
        assertThat(faulty.use_stack(40 << 10)).isZero();
    }

    @Test
    void dependencyIsFoundOnItsOwnLibraryPath() {
        Fixture.build("dependency.c", rig.root.resolve("elsewhere/libdep.so"), "-DDEPENDENCY=9");
        rig.declare(
                "demo",
                Map.of("isolation", "process", "environment", "LD_LIBRARY_PATH=" + rig.root.resolve("elsewhere")));

        BackendProvider demo =
                rig.install("demo", "dependent.c", "-DANSWER=0", "-L" + rig.root.resolve("elsewhere"), "-ldep");

        assertThat(demo.bind(Rig.Answer.class).answer()).isEqualTo(9);
    }

    @Test
    void callsRunAtOnceKeepTheirThreadAndOutliveAnInterrupt() throws Exception {
        Faulty faulty = isolated(rig).bind(Faulty.class);
        ExecutorService threads = Executors.newFixedThreadPool(8);
        try {
            List<Callable<Integer>> calls = IntStream.range(1, 9)
                    .<Callable<Integer>>mapToObj(id -> () -> {
                        faulty.swap_of_thread(id);
                        Thread.currentThread().interrupt();
                        faulty.meet(8);
                        return Thread.interrupted() ? faulty.swap_of_thread(0) - id : -1;
                    })
                    .toList();
            for (Future<Integer> difference : threads.invokeAll(calls, 60, TimeUnit.SECONDS)) {
                assertThat(difference.get()).isZero();
            }
        } finally {
            threads.shutdown();
        }
    }

    @Test
    void swapEndsTheOldProcessWithWhatItStarted() throws InterruptedException {
        Faulty faulty = isolated(rig).bind(Faulty.class);
        List<Long> old = List.of(process(), (long) faulty.start_child());

        try (Traffic traffic = Load.on(faulty, 1, 2)) {
            rig.install("demo", "faulty.c", "-DANSWER=2");
        }

        assertThat(faulty.answer()).isEqualTo(2);
        Rig.await("the old processes to end").until(() -> old.stream().noneMatch(IsolationTest::isRunning));
    }

    /** An orphan that nobody has reaped is not running. */
    static boolean isRunning(long process) {
        try {
            return !Files.readString(Path.of("/proc/" + process + "/stat")).matches("(?s).*\\) [ZX] .*");
        } catch (IOException gone) {
            return false;
        }
    }

    @Test
    void repeatedCrashesFallBackToTheLastGoodGenerationUntilAReload() {
        Faulty faulty = isolated(rig).bind(Faulty.class);
        rig.install("demo", "faulty.c", "-DANSWER=2");

        for (int i = 0; i < 3; i++) {
            assertThat(faulty.answer()).isEqualTo(2);
            assertThatThrownBy(() -> faulty.fault(1)).isInstanceOf(BackendCrashedException.class);
        }

        assertThat(faulty.answer()).isEqualTo(1);
        assertThat(rig.settled("demo").reason).contains("lost its process 3 times", "SIGABRT");
        rig.runtime.reload("demo");
        assertThat(rig.settled("demo").reason).isNull();
        assertThat(faulty.answer()).isEqualTo(2);
    }

    @Test
    void repeatedCrashesFallBackToTheNextCandidate() {
        Fixture.build("faulty.c", rig.prefix.resolve("lib/libfirst.so"), "-DANSWER=1");
        Fixture.build("faulty.c", rig.prefix.resolve("lib/libsecond.so"), "-DANSWER=2");
        Fixture.build("faulty.c", rig.prefix.resolve("lib/libthird.so"), "-DANSWER=3");
        rig.declare("demo", Map.of("isolation", "process", "library", "first, second, third", "restart.wait", "60s"));
        rig.declare("alias", Map.of("backends", "demo"));
        Faulty faulty = rig.provider("alias").bind(Faulty.class);

        for (int i = 0; i < 6; i++) {
            assertThat(faulty.answer()).isEqualTo(1 + i / 3);
            assertThatThrownBy(() -> faulty.fault(1)).isInstanceOf(BackendCrashedException.class);
        }

        assertThat(faulty.answer()).isEqualTo(3);
        assertThat(rig.settled("demo").fallback).isTrue();
    }

    @Test
    void aliasLeavesABackendThatKeepsCrashingUntilAReload() {
        isolated(rig);
        rig.install("spare", "faulty.c", "-DANSWER=2");
        rig.declare("alias", Map.of("backends", "demo, spare"));
        Faulty faulty = rig.provider("alias").bind(Faulty.class);

        for (int i = 0; i < 3; i++) {
            assertThatThrownBy(() -> faulty.fault(1)).isInstanceOf(BackendCrashedException.class);
        }

        assertThat(faulty.answer()).isEqualTo(2);
        assertThat(rig.settled("alias").reason).startsWith("demo lost its process 3 times");
        rig.runtime.reload("demo");
        assertThat(rig.settled("alias").target).isEqualTo("demo");
    }

    @Test
    void overrunOfAnArgumentEndsItsOwnProcessAndHarmsNoOtherBackend() {
        Faulty faulty = isolated(rig).bind(Faulty.class);
        BackendProvider toy = Toy.install(rig, "toy");
        Op add = toy.op("add");
        Tensor two = toy.tensors().scalar(2f);
        add.call(two, two);

        assertThatThrownBy(() -> faulty.fill(new byte[16], 1 << 30)).isInstanceOf(BackendCrashedException.class);

        assertThat(add.call(two, two).toFloats()).containsExactly(4);
    }

    @Test
    void restartWaitsNeitherForAnUpgradeThatHangsNorForACopyThatIsGone() {
        rig.configure("probe.timeout", "5m");
        Faulty faulty = isolated(rig).bind(Faulty.class);
        rig.sh("rm -r cache/runs/*/demo-*");
        assertThatThrownBy(() -> faulty.fault(1)).isInstanceOf(BackendCrashedException.class);
        assertThat(faulty.answer()).isEqualTo(1);

        Fixture.compile(
                "hangs.c",
                "#include <stdio.h>\n#include <unistd.h>\n__attribute__((constructor)) static void go(void) { puts(\"hanging\"); for (;;) pause(); }",
                rig.dropIn("demo"));
        Rig.await("the upgrade to hang").until(() -> rig.lines.contains("demo: hanging"));
        assertThatThrownBy(() -> faulty.fault(1)).isInstanceOf(BackendCrashedException.class);

        assertThat(faulty.answer()).isEqualTo(1);
        assertThat(rig.events).doesNotContain("unregistered demo");
    }

    @Test
    void slipBesideTheIsolationKeyKeepsTheLibraryOutOfTheContainer() {
        rig.sh("printf 'isolation = process\\ncall.timeout = 30 secs\\n' > prefix/lib/berth/demo.properties");
        rig.declare("demo", Map.of());
        Fixture.answering(1, rig.prefix.resolve("lib/libdemo.so"));

        assertThat(rig.settled("demo").state).isEqualTo(BackendDTO.State.FAILED);
        assertThat(rig.settled("demo").reason).contains("call.timeout is '30 secs'", "asks for isolation");
    }

    @ParameterizedTest
    @ValueSource(strings = {"sha256 = abc", "library = other\nswapp = manual"})
    void slipInADeclarationThatChoosesContentKeepsOtherContentOut(String text) throws IOException {
        Files.writeString(rig.prefix.resolve("lib/berth/demo.properties"), text);
        rig.declare("demo", Map.of());
        Fixture.answering(1, rig.prefix.resolve("lib/libdemo.so"));

        assertThat(rig.settled("demo").state).isEqualTo(BackendDTO.State.FAILED);
        assertThat(rig.settled("demo").reason).contains("no other declaration of the name stands in");
    }

    @Test
    void threadsThatHaveEndedCostNoDescriptorAndNoThreadAndStoppingEndsACallThatHangs() throws InterruptedException {
        Faulty faulty = isolated(rig).bind(Faulty.class);
        File descriptors = new File("/proc/" + process() + "/fd");
        int before = descriptors.list().length;
        File threads = new File("/proc/" + process() + "/task");
        int threadsBefore = threads.list().length;
        List<Thread> burst = Stream.generate(() -> new Thread(() -> faulty.meet(30)))
                .limit(30)
                .toList();
        burst.forEach(Thread::start);
        for (Thread thread : burst) {
            thread.join();
        }
        assertThat(descriptors.list()).hasSize(before);
        Rig.await("the callers' threads to end").until(() -> threads.list().length <= threadsBefore);

        Faulty unwatched = rig.published("demo").newClient("a consumer").bind(Faulty.class);
        CompletableFuture<Throwable> hung =
                CompletableFuture.supplyAsync(() -> catchThrowable(() -> unwatched.fault(ENDLESS_LOOP)));
        Rig.await("the call to hang").until(() -> rig.lines.contains("demo: about to do fault 4"));
        rig.close();

        assertThat(hung.join()).isInstanceOf(BackendCrashedException.class).hasMessageContaining("was stopped");
    }

    @Test
    void callWaitsForARestartOnlyUpToItsLimit() {
        BackendProvider demo = isolated(rig, "restart.wait", "50ms");
        Faulty faulty = demo.bind(Faulty.class);
        CompletableFuture<Boolean> mayPrepare = new CompletableFuture<>();
        demo.prepare(lease -> {
            if (lease.generation() > 1) {
                mayPrepare.join();
            }
        });
        assertThatThrownBy(() -> faulty.fault(1)).isInstanceOf(BackendCrashedException.class);

        assertThatThrownBy(faulty::answer)
                .isInstanceOf(BackendUnavailableException.class)
                .hasMessage("backend demo crashed (SIGABRT), and has not come back within 50 ms");
        mayPrepare.complete(true);
        assertThat(rig.settled("demo").generation).isEqualTo(2);
    }

    interface WithPointer {
        Pointer variable(String name);

        int answer(Pointer ignored);
    }

    @Test
    void pointerOfAnotherProcessIsRefusedWithTheCure() {
        BackendProvider demo = isolated(rig);

        try (Lease there = demo.acquire();
                Lease here = rig.install("local", "faulty.c", "-DANSWER=3").acquire()) {
            WithPointer remote = there.bind(WithPointer.class);
            WithPointer local = here.bind(WithPointer.class);
            assertThatThrownBy(() -> local.answer(remote.variable("PATH")))
                    .hasMessageContainingAll("runs in another process", "isolation = none");
            assertThatThrownBy(() -> remote.answer(here.openScope().allocate(1)))
                    .hasMessageContaining("runs in another process");
            assertThat(local.answer(there.openScope().allocate(1))).isEqualTo(3);
        }
    }

    @Test
    void libraryThatDiesWhileLoadingLeavesTheOldProcessServing() {
        Faulty faulty = isolated(rig).bind(Faulty.class);

        Fixture.compile(
                "dies.c",
                "#include <stdlib.h>\n__attribute__((constructor)) static void go(void) { abort(); }",
                rig.dropIn("demo"));

        assertThat(rig.settled("demo").reason).contains("crashed (SIGABRT) while loading");
        assertThat(faulty.answer()).isEqualTo(1);
    }

    @Test
    void declarationMovesABackendOutOfTheContainerAndBackUnderLoad() throws InterruptedException {
        Faulty faulty = rig.install("demo", "faulty.c", "-DANSWER=1").bind(Faulty.class);
        try (Traffic traffic = Load.on(faulty, 1)) {
            rig.declare("demo", Map.of("isolation", "process"));
            assertThat(process()).isPositive();
            rig.undeclare("demo");
            assertThat(process()).isZero();
        }
    }
}
