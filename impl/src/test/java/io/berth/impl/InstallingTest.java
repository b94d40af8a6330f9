package io.berth.impl;

import static io.berth.impl.Rig.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.berth.api.BackendUnavailableException;
import io.berth.api.dto.BackendDTO;
import io.berth.api.dto.CandidateDTO;
import io.berth.fixtures.Fixture;
import io.berth.fixtures.Traffic;
import io.berth.impl.Rig.Answer;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The ways in which people install a library. Nothing here prompts the runtime to look. */
class InstallingTest {
    private final Rig rig = new Rig("grace", "1m");

    @BeforeEach
    void buildTwoVersions() {
        Fixture.answering(1, rig.root.resolve("v1/lib/berth/libdemo.so"));
        Fixture.answering(2, rig.root.resolve("v2/lib/berth/libdemo.so"));
        // As reproducible builds have: neither size nor time tells them apart.
        rig.sh("touch -d 2020-01-01 v?/lib/berth/libdemo.so");
    }

    @AfterEach
    void stop() throws InterruptedException {
        rig.close();
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            cp             | cp -a v1/lib prefix | cp v2/$L prefix/$L
            cp -p          | cp -a v1/lib prefix | cp -p v2/$L prefix/$L
            mv             | cp -a v1/lib prefix | mv v2/$L prefix/$L
            install        | cp -a v1/lib prefix | install -m 755 v2/$L prefix/$L
            rm, then cp    | cp -a v1/lib prefix | rm prefix/$L; cp v2/$L prefix/$L
            rsync          | cp -a v1/lib prefix | rsync -ac v2/ prefix/
            rsync in place | cp -a v1/lib prefix | rsync -ac --inplace v2/ prefix/
            tar x          | cp -a v1/lib prefix | tar czf v2.tgz -C v2 lib; tar xzf v2.tgz -C prefix
            make install   | cp -a v1/lib prefix | printf 'install:\\n\\tinstall -D v2/$L prefix/$L.2\\n\\tln -sf libdemo.so.2 prefix/$L\\n' > Makefile; make install
            alternatives   | mkdir etc; ln -s $PWD/v1/$L etc/demo; ln -s $PWD/etc/demo prefix/$L | ln -s $PWD/v2/$L etc/new; mv -T etc/new etc/demo
            current -> v2  | rm -r prefix; ln -s v1 prefix | ln -s v2 new; mv -T new prefix
            ..data         | cd prefix/lib/berth; cp -a ../../../v1/lib/berth ..1; ln -s ..1 ..data; ln -s ..data/libdemo.so . | cd prefix/lib/berth; cp -a ../../../v2/lib/berth ..2; ln -s ..2 ..tmp; mv -T ..tmp ..data; rm -r ..1
            prefix moved   | cp -a v1/lib prefix | mv prefix old; mv v2 prefix
            prefix remade  | cp -a v1/lib prefix | rm -r prefix; cp -a v2 prefix
            """)
    void upgradeUnderLoadCostsNoCall(String way, String first, String upgrade) throws InterruptedException {
        String library = "export L=lib/berth/libdemo.so; ";
        rig.sh(library + first);
        Answer demo = rig.runtime.await("demo", Rig.LIMIT).bind(Answer.class);
        try (Traffic traffic = Load.on(demo, 1, 2)) {
            rig.sh(library + upgrade);
            await("the upgrade by " + way).until(() -> demo.answer() == 2);
        }
        assertThat(rig.retired("demo", 1).mapped).isFalse();
        assertThat(rig.settled("demo").swaps).isEqualTo(1);
        assertThat(rig.events).containsExactly("registered demo", "modified demo");
        assertThat(rig.properties.get("demo")).containsEntry("name", "demo").containsEntry("berth.generation", 2L);
    }

    @Test
    void prefixThatAppearsLaterIsPickedUp() throws InterruptedException {
        rig.configure("prefixes", rig.root.resolve("not/yet/there").toString());
        assertThat(rig.settled("demo").state).isEqualTo(BackendDTO.State.UNAVAILABLE);
        rig.sh("mkdir -p not/yet; mv v1 not/yet/there");
        assertThat(rig.runtime.await("demo", Rig.LIMIT).bind(Answer.class).answer())
                .isEqualTo(1);
    }

    @Test
    void sameContentAgainDoesNothing() {
        rig.sh("cp -a v1/lib prefix");
        rig.provider("demo");
        rig.sh("rm prefix/lib/berth/*; cp v1/lib/berth/libdemo.so prefix/lib/berth");
        assertThat(rig.settled("demo").generation).isEqualTo(1);
        assertThat(rig.events).containsExactly("registered demo");
    }

    @Test
    void changeToADependencyAloneSwaps() throws InterruptedException {
        Answer demo = installWithDependency();
        try (Traffic traffic = Load.on(demo, 11, 12)) {
            dependency(2, rig.prefix.resolve("lib"));
            await("the new dependency").until(() -> demo.answer() == 12);
        }
    }

    @Test
    void filesThatChangeTogetherLoadTogether() throws InterruptedException {
        Answer demo = installWithDependency();
        rig.configure("settle", "1m");
        try (Traffic traffic = Load.on(demo, 11, 22)) {
            Path dependency = dependency(2, rig.prefix.resolve("lib"));
            await("the change to be seen")
                    .until(() -> rig.runtime.status("demo").candidates.get(0).verdict == CandidateDTO.Verdict.PENDING);
            rig.configure("settle", "1s");
            Fixture.build("dependent.c", rig.dropIn("demo"), "-DANSWER=20", dependency.toString());
            await("both").until(() -> demo.answer() == 22);
        }
        assertThat(rig.settled("demo").swaps).isEqualTo(1);
    }

    @Test
    void vanishedDependencyIsNotReplacedFromElsewhereDuringGrace() throws InterruptedException {
        dependency(7, rig.prefix.resolve("lib64"));
        Answer demo = installWithDependency();
        try (Traffic traffic = Load.on(demo, 11, 12)) {
            rig.sh("rm prefix/lib/libdependency.so.1");
            await("the other copy to be seen")
                    .until(() -> rig.runtime
                            .status("demo")
                            .candidates
                            .get(0)
                            .dependencies
                            .get(0)
                            .path
                            .contains("lib64"));
            dependency(2, rig.prefix.resolve("lib"));
            await("the new dependency").until(() -> demo.answer() == 12);
        }
    }

    @Test
    void copyThatStallsHalfWayIsNeverLoaded() throws InterruptedException {
        rig.sh("cp -a v1/lib prefix");
        Answer demo = rig.provider("demo").bind(Answer.class);
        try (Traffic traffic = Load.on(demo, 1, 2)) {
            rig.sh("head -c 14000 v2/lib/berth/libdemo.so > prefix/lib/berth/libdemo.so");
            assertThat(rig.settled("demo").reason).contains("is cut short");
            rig.sh("tail -c +14001 v2/lib/berth/libdemo.so >> prefix/lib/berth/libdemo.so");
            await("the rest").until(() -> demo.answer() == 2);
        }
    }

    @Test
    void vanishedFileServesThroughGraceAndIsThenWithdrawn() {
        rig.sh("cp -a v1/lib prefix");
        Answer demo = rig.provider("demo").bind(Answer.class);
        rig.sh("mv prefix/lib/berth/libdemo.so aside");
        assertThat(rig.firstCandidate("demo").verdict).isEqualTo(CandidateDTO.Verdict.NOT_FOUND);
        assertThat(demo.answer()).isEqualTo(1);

        rig.sh("mv aside prefix/lib/berth/libdemo.so");
        rig.configure("grace", "50ms");
        assertThat(rig.settled("demo").generation).isEqualTo(1);
        rig.sh("rm prefix/lib/berth/libdemo.so");
        await("the withdrawal").until(() -> rig.events.contains("unregistered demo"));
        rig.settled("demo");
        assertThatThrownBy(demo::answer)
                .isInstanceOf(BackendUnavailableException.class)
                .hasMessageContaining("demo was withdrawn");
        assertThat(rig.warnings).isEmpty();
    }

    @Test
    void directoryThatCannotBeListedIsNotAnEmptyOne() throws InterruptedException {
        rig.configure("grace", "0");
        rig.sh("rm -r prefix; ln -s v1 prefix");
        Answer demo = rig.runtime.await("demo", Rig.LIMIT).bind(Answer.class);
        // Permissions do not stop root, but a loop of links does.
        rig.sh("ln -s prefix loop; mv -T loop prefix");
        rig.settled("demo");
        rig.settled("demo");
        assertThat(demo.answer()).isEqualTo(1);
        assertThat(rig.runtime.status().problems)
                .singleElement()
                .asString()
                .contains(rig.prefix.toString(), "cannot be listed");

        rig.sh("ln -s v2 new; mv -T new prefix");
        await("the mended prefix").until(() -> demo.answer() == 2);
        assertThat(rig.events).doesNotContain("unregistered demo");
    }

    @Test
    void fileThatKeepsChangingDoesNotHoldUpTheNextCandidate() throws InterruptedException {
        rig.configure("settle", "1s");
        rig.sh("cp v2/lib/berth/libdemo.so prefix/lib/libsecond.so");
        Path growing = rig.prefix.resolve("lib/libfirst.so");
        try (Traffic download = Traffic.start(1, () -> rig.sh("echo more >> " + growing))) {
            rig.declare("demo", Map.of("library", "first, second"));
            assertThat(rig.runtime.await("demo", Rig.LIMIT).bind(Answer.class).answer())
                    .isEqualTo(2);
            assertThat(rig.runtime.awaitSettled("demo", Duration.ZERO)).isFalse();
        }
    }

    private Answer installWithDependency() {
        Path dependency = dependency(1, rig.prefix.resolve("lib"));
        return rig.install("demo", "dependent.c", "-DANSWER=10", dependency.toString())
                .bind(Answer.class);
    }

    private static Path dependency(int value, Path directory) {
        return Fixture.build(
                "dependency.c",
                directory.resolve("libdependency.so.1"),
                "-DDEPENDENCY=" + value,
                "-Wl,-soname,libdependency.so.1");
    }

    @Test
    void fileThatIsFilledOutOfOrderWaitsUntilItsWriterHasClosedIt() throws Exception {
        Answer demo = rig.installAnswer("demo", 1).bind(Answer.class);
        Path source = Fixture.compile(
                "table.c",
                "const int table[1 << 16] = {[1 << 15] = 2}; int at = 1 << 15; int answer(void) { return table[at]; }",
                rig.root.resolve("whole"));
        byte[] whole = Files.readAllBytes(source);
        int start = 64 << 10;
        int end = 192 << 10;
        Path partial = rig.root.resolve("partial");
        try (RandomAccessFile writer = new RandomAccessFile(partial.toFile(), "rw")) {
            writer.write(whole, 0, start);
            writer.seek(end);
            writer.write(whole, end, whole.length - end);
            Files.move(partial, rig.dropIn("demo"), StandardCopyOption.ATOMIC_MOVE);
            assertThat(rig.settled("demo").reason).endsWith("is still open for writing");
            writer.seek(start);
            writer.write(whole, start, end - start);
            assertThat(rig.settled("demo").reason).endsWith("is still open for writing");
            assertThat(demo.answer()).isEqualTo(1);
        }
        await("the finished file").until(() -> demo.answer() == 2);
    }
}
