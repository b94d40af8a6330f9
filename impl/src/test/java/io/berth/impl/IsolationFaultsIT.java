package io.berth.impl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.berth.api.BackendCrashedException;
import io.berth.fixtures.Fixture;
import io.berth.fixtures.Rounds;
import io.berth.impl.IsolationTest.Faulty;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Hosts that die again and again, and a container that is killed. */
class IsolationFaultsIT {
    private static final int FAULTS_OF_EACH_KIND = Rounds.of(3, 34);

    @AutoClose
    private final Rig rig = new Rig();

    @Test
    void repeatedFaultsLeaveTheContainerAndItsOtherBackendsAsTheyWere() throws Exception {
        Rig.Answer local = rig.installAnswer("local", 7).bind(Rig.Answer.class);
        rig.declare("bystander", Map.of("isolation", "process"));
        Rig.Answer bystander = rig.installAnswer("bystander", 8).bind(Rig.Answer.class);
        Faulty faulty = IsolationTest.isolated(rig).bind(Faulty.class);
        rig.declare("hanging", Map.of("isolation", "process", "call.timeout", "200ms", "restart.wait", "60s"));
        Faulty hanging = rig.install("hanging", "faulty.c", "-DANSWER=1").bind(Faulty.class);
        Runnable round = () -> IntStream.range(0, IsolationTest.FAULTS.size())
                .forEach(kind -> survive(kind == IsolationTest.ENDLESS_LOOP ? hanging : faulty, kind));

        ExecutorService caller = Executors.newSingleThreadExecutor();
        try {
            Runnable others =
                    () -> assertThat(local.answer() + bystander.answer()).isEqualTo(15);
            caller.submit(others).get();
            round.run();
            Resources before = Resources.atRest(rig);
            for (int i = 1; i < FAULTS_OF_EACH_KIND; i++) {
                Future<?> beside = caller.submit(() -> IntStream.range(0, 2000).forEach(unused -> others.run()));
                round.run();
                beside.get();
            }
            Rig.await("resources to be as at first, " + before)
                    .untilAsserted(() -> assertThat(Resources.atRest(rig)).matches(before::covers));
        } finally {
            caller.shutdown();
        }
        assertThat(rig.settled("demo").crashes + rig.settled("hanging").crashes)
                .isGreaterThanOrEqualTo(6L * FAULTS_OF_EACH_KIND);
        assertThat(rig.settled("bystander").crashes).isZero();
    }

    private static void survive(Faulty faulty, int kind) {
        assertThatThrownBy(() -> faulty.fault(kind))
                .isInstanceOf(BackendCrashedException.class)
                .hasMessageContainingAll(IsolationTest.FAULTS.get(kind), "about to do fault " + kind);
        assertThat(faulty.answer()).isEqualTo(1);
    }

    private record Resources(Footprint footprint, long processes, long sharedBytes) {
        static Resources atRest(Rig rig) {
            Stream.of("demo", "hanging").forEach(rig::awaitAllRetired);
            return new Resources(
                    Footprint.of(rig),
                    ProcessHandle.current().descendants().count(),
                    Long.parseLong(rig.sh("grep RssShmem /proc/"
                                            + ProcessHandle.current().pid() + "/status")
                                    .replaceAll("\\D", ""))
                            << 10);
        }

        boolean covers(Resources later) {
            return later.footprint.isWithin(footprint)
                    && later.processes <= processes
                    && later.sharedBytes <= sharedBytes;
        }
    }

    @Test
    void killedContainerLeavesNoProcessAndNoSharedMemory() throws Exception {
        Files.writeString(rig.prefix.resolve("lib/berth/demo.properties"), "isolation = process\ninit = start_child\n");
        Fixture.build("faulty.c", rig.dropIn("demo"), "-DANSWER=4");
        rig.configure("prefixes", "/nowhere");
        String named = rig.sh("ls /dev/shm");
        Process container = Container.start(rig.prefix, rig.root.resolve("other-cache"));
        try {
            assertThat(container.inputReader().readLine()).isEqualTo("answer 4");
            List<Long> descendants =
                    container.descendants().map(ProcessHandle::pid).toList();
            assertThat(descendants).as("the host and what it forked").hasSize(2);

            container.destroyForcibly().waitFor();

            Rig.await("its descendants to end").until(() -> descendants.stream().noneMatch(IsolationTest::isRunning));
            assertThat(rig.sh("ls /dev/shm")).isEqualTo(named);
        } finally {
            container.destroyForcibly();
        }
    }
}
