package io.berth.impl;

import static io.berth.impl.Rig.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.fixtures.Fixture;
import io.berth.impl.Rig.Answer;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Runtimes in processes of their own: the cache that they share, and the surroundings that they start in. */
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ContainersIT {
    private final Rig rig = new Rig();
    private final Path theirs = rig.root.resolve("theirs");
    private final Path theirLibrary = theirs.resolve("lib/berth/libdemo.so");
    private final List<Process> containers = new ArrayList<>();

    @AfterEach
    void stop() throws InterruptedException {
        for (Process container : containers) {
            container.destroyForcibly().waitFor();
        }
        rig.close();
    }

    @Test
    void runtimesThatStartTogetherShareItAndOnlyAKilledOnesFilesAreSwept() throws Exception {
        Fixture.answering(1, theirLibrary);
        List<Process> three = List.of(start(rig.cache), start(rig.cache), start(rig.cache));
        for (Process container : three) {
            assertThat(outcome(container)).isEqualTo("answer 1");
        }
        assertThat(rig.sh("stat -c %a cache cache/runs cache/verdicts").lines()).containsOnly("700");

        three.get(0).destroyForcibly().waitFor();
        three.get(1).getOutputStream().close();
        assertThat(three.get(1).waitFor()).isZero();
        assertThat(runners())
                .containsExactlyInAnyOrder(three.get(0).pid(), three.get(2).pid());

        rig.installAnswer("demo", 2);
        assertThat(runners())
                .containsExactlyInAnyOrder(
                        ProcessHandle.current().pid(), three.get(2).pid());
    }

    @Test
    void hungProbeDiesWithItsContainer() throws Exception {
        Path sign = rig.root.resolve("hung");
        Fixture.build("hostile.c", theirLibrary, "-DMISCHIEF=fclose(fopen(\"" + sign + "\", \"w\")); pause()");
        Process container = start(rig.cache);
        await("the constructor").until(() -> Files.exists(sign));
        ProcessHandle probe = container.children().findFirst().orElseThrow();
        container.destroyForcibly();
        // Where nobody reaps orphans it stays as a zombie, which has no command.
        await("the probe's end").until(() -> probe.info().command().isEmpty());
    }

    @Test
    void cacheThatWasEmptiedOrDamagedIsRebuilt() {
        Answer demo = rig.installAnswer("demo", 1).bind(Answer.class);
        rig.sh("rm -r cache; mkdir cache; echo junk > cache/runs; echo junk > cache/verdicts");
        assertThat(demo.answer()).isEqualTo(1);
        rig.installAnswer("demo", 2);
        assertThat(demo.answer()).isEqualTo(2);
    }

    @Test
    void oldestVerdictsMakeWay() {
        rig.sh("mkdir -p cache/verdicts; cd cache/verdicts; seq -f %064g 5000 | xargs touch -d 2020-01-01");
        rig.installAnswer("demo", 1);
        assertThat(rig.sh("ls cache/verdicts").lines()).hasSizeBetween(1, 4096);
        assertThat(rig.sh("find cache/verdicts -type f -mtime -1").lines()).hasSize(1);
    }

    @Test
    void cacheThatOthersCouldTamperWithIsRefused() {
        rig.sh("mkdir -m 777 cache");
        Fixture.answering(1, rig.dropIn("demo"));
        assertThat(rig.settled("demo").reason).contains("anyone may replace what is in " + rig.cache);
        rig.sh("chmod 755 cache");
        await("the retry").until(() -> rig.runtime.lookup("demo").isPresent());
    }

    @Test
    void noexecMountIsNamedWithTheSettingThatMovesTheCache() throws IOException {
        assertThat(onItsOwnMount("noexec")).contains("on a noexec mount", "BERTH_CACHE");
    }

    @Test
    void fullDiskIsNamedWithTheSettingThatMovesTheCache() throws IOException {
        assertThat(onItsOwnMount("size=12k")).contains("No space left on device", "BERTH_CACHE");
    }

    @Test
    void stolenSegvHandlerIsHarmlessUnderLibjsig() throws IOException {
        Fixture.build(
                "hostile.c",
                theirLibrary,
                "-DMISCHIEF=sigaction(SIGSEGV, &(struct sigaction){.sa_handler = swallow}, NULL)");
        Files.writeString(theirLibrary.resolveSibling("demo.properties"), "isolation = none");
        Path libjsig = Path.of(System.getProperty("java.home"), "lib", "libjsig.so");
        assertThat(outcome(start(rig.cache))).contains("replaces the JVM's handler for SIGSEGV", libjsig.toString());
        assertThat(outcome(start(rig.cache, "env", "LD_PRELOAD=" + libjsig))).isEqualTo("answer 666");
    }

    @Test
    void fileWhoseNameTheLocaleCannotSpellDisturbsNothing() throws IOException {
        Fixture.build("self_locating.c", theirLibrary);
        rig.sh("cd theirs/lib; touch berth/libgrößer.so berth/größer.properties; mkdir share; echo 5 > share/answer");
        assertThat(outcome(start(rig.cache, "env", "LC_ALL=C"))).isEqualTo("answer 5");
    }

    /** The mount is in a namespace of the container's own, and ends with it. */
    private String onItsOwnMount(String options) throws IOException {
        Fixture.answering(1, theirLibrary);
        Path mount = Files.createDirectory(rig.root.resolve("mount"));
        String script = "mount -t tmpfs -o mode=700," + options + " none " + mount + " && exec \"$@\"";
        return outcome(start(mount, "unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh"));
    }

    private Process start(Path cache, String... wrapper) throws IOException {
        Process container = Container.start(theirs, cache, wrapper);
        containers.add(container);
        return container;
    }

    private static String outcome(Process container) throws IOException {
        return container.inputReader(StandardCharsets.UTF_8).readLine();
    }

    private List<Long> runners() {
        return rig.sh("ls cache/runs")
                .lines()
                .map(run -> Long.parseLong(run.substring(0, run.indexOf('-'))))
                .toList();
    }

    @Test
    void whatAnyoneCouldWriteToIsTrustedOnAReadOnlyMount() throws IOException {
        Fixture.answering(1, theirLibrary);
        rig.sh("chmod -R 777 theirs");
        assertThat(outcome(start(rig.cache))).contains("is not trusted");
        String script = "mount --bind %1$s %1$s && mount -o remount,bind,ro %1$s && exec \"$@\"".formatted(theirs);
        assertThat(outcome(start(rig.cache, "unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh")))
                .isEqualTo("answer 1");
    }

    @Test
    void dependencyWhoseNameTheLocaleCannotSpellIsBlamedOnTheLocale() throws IOException {
        Path dependency = Fixture.build(
                "dependency.c", theirs.resolve("lib/libdép.so"), "-DDEPENDENCY=1", "-Wl,-soname,libdép.so");
        Fixture.build("dependent.c", theirLibrary, "-DANSWER=1", dependency.toString());
        assertThat(outcome(start(rig.cache, "env", "LC_ALL=C"))).contains("locale cannot spell", "LC_ALL=C.UTF-8");
    }
}
