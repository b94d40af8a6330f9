package io.berth.impl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.berth.api.BackendCrashedException;
import io.berth.api.BackendProvider;
import io.berth.fixtures.Fixture;
import io.berth.fixtures.Shell;
import io.berth.impl.IsolationTest.Faulty;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The program in which an isolated backend runs. */
class HostTest {
    private static final Path PARTS =
            Path.of("target/classes/io/berth/impl/stage").toAbsolutePath();

    @AutoClose
    private final Rig rig = new Rig();

    private BackendProvider install(String source, String... flags) {
        Fixture.compile("demo.c", source, rig.dropIn("demo"), flags);
        return rig.provider("demo");
    }

    @Test
    void hostAndGuardNeedNothingOfAGlibcAfter217() {
        List<String> versions = Shell.sh(PARTS, "readelf -VW */host */guard | grep -o 'GLIBC_[0-9][0-9.]*' | sort -uV")
                .lines()
                .toList();

        assertThat(versions).isNotEmpty().allMatch(version -> Integer.parseInt(version.split("\\.", -1)[1]) <= 17);
    }

    @Test
    void retiredHostRunsItsExitHandlersAndDestructors() {
        rig.declare("demo", Map.of("isolation", "process"));
        String source = """
                #include <stdio.h>
                #include <stdlib.h>
                static void handler(void) { printf("handler of %d\\n", ANSWER); }
                __attribute__((destructor)) static void destructor(void) { printf("destructor of %d\\n", ANSWER); }
                int answer(void) { return atexit(handler) + ANSWER; }
                """;
        install(source, "-DANSWER=1").bind(Rig.Answer.class).answer();

        rig.warnings.clear();
        install(source, "-DANSWER=2");
        rig.retired("demo", 1);

        assertThat(rig.lines).contains("demo: handler of 1", "demo: destructor of 1");
        assertThat(rig.warnings).isEmpty();
    }

    @Test
    @Tag("long")
    void hostWhoseDestructorHangsIsKilled() {
        rig.declare("demo", Map.of("isolation", "process"));
        rig.install("demo", "hostile.c", "-DAT_END", "-DMISCHIEF=for (;;) pause()");
        long process = rig.generation("demo", 1).process;

        rig.installAnswer("demo", 2);
        rig.retired("demo", 1);

        assertThat(IsolationTest.isRunning(process)).isFalse();
        Rig.await("the warning")
                .until(() -> rig.warnings.stream().anyMatch(line -> line.contains("had not exited after 10 s")));
    }

    @Test
    void throwAwayHostMapsNoneOfTheLiveTensors() {
        Path regions = rig.root.resolve("regions");
        rig.declare("demo", Map.of("isolation", "process", "load", "lazy"));

        rig.install(
                "demo",
                "hostile.c",
                "-DMISCHIEF=char c[999]; sprintf(c, \"grep -c rw-s /proc/%d/maps >> " + regions
                        + "\", getpid()); if (system(c)) abort()");

        assertThat(regions)
                .content()
                .as("shared regions of the survey, and of the host that serves")
                .isEqualTo("1\n2\n");
    }

    /** With virtual threads, they all get inside only if those that wait have freed their carriers. */
    @Test
    void moreCallersThanProcessorsAreInsideAtOnce() throws Exception {
        Faulty faulty = IsolationTest.isolated(rig).bind(Faulty.class);
        int callers = Runtime.getRuntime().availableProcessors() + 100;
        ExecutorService threads = CallGuardTest.newThreadForEachTask();
        try {
            List<Callable<Integer>> calls = Collections.nCopies(callers, () -> faulty.meet(callers));
            for (Future<Integer> met : threads.invokeAll(calls, 60, TimeUnit.SECONDS)) {
                assertThat(met.get()).isEqualTo(callers);
            }
        } finally {
            threads.shutdown();
        }
    }

    @Test
    void timeoutCoversAThreadsFirstCallToAHostThatStandsStill() {
        Faulty faulty = IsolationTest.isolated(rig, "call.timeout", "500ms").bind(Faulty.class);
        rig.sh("kill -STOP " + rig.generation("demo", 1).process);

        Throwable thrown = CompletableFuture.supplyAsync(
                        () -> catchThrowable(faulty::answer), task -> new Thread(task).start())
                .join();

        assertThat(thrown).isInstanceOf(BackendCrashedException.class).hasMessageContaining("call.timeout is 500 ms");
    }

    @Test
    void timeoutCoversACallThatKeepsCallingBack() {
        interface Endless {
            void spin(Runnable callback);
        }
        rig.declare("demo", Map.of("call.timeout", "200ms"));
        Endless endless = install("void spin(void (*callback)(void)) { for (;;) callback(); }")
                .bind(Endless.class);

        assertThatThrownBy(() -> endless.spin(() -> {})).hasMessageContaining("did not return within its limit");
    }

    @Test
    void restartWritesNoFile() {
        Faulty faulty = IsolationTest.isolated(rig).bind(Faulty.class);
        String files = "find cache/runs -printf '%p %i %T@\\n'";
        String before = rig.sh(files);

        assertThatThrownBy(() -> faulty.fault(1)).isInstanceOf(BackendCrashedException.class);

        assertThat(faulty.answer()).isEqualTo(1);
        assertThat(rig.sh(files)).isEqualTo(before);
    }
}
