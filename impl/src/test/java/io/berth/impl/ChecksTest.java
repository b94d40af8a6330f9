package io.berth.impl;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.dto.BackendDTO;
import io.berth.api.dto.FailureDTO;
import io.berth.fixtures.Fixture;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A candidate serves only if it gives the answers that its declaration knows. */
class ChecksTest {
    private static final String IS_42 = "'int answer()' => 42";

    @AutoClose
    private final Rig rig = new Rig();

    @ParameterizedTest
    @ValueSource(strings = {"auto", "process"})
    void wrongFirstCandidateGivesWayToTheNext(String isolation) {
        Fixture.answering(41, library("wrong"));
        Fixture.answering(42, library("right"));
        rig.declare("demo", Map.of("library", "wrong, right", "check.meaning", IS_42, "isolation", isolation));

        assertThat(answer()).isEqualTo(42);
        FailureDTO failure = rig.firstCandidate("demo").failure;
        assertThat(failure.step).isEqualTo("check");
        assertThat(failure.cause).isEqualTo("fails check.meaning: gave 41, expected 42");
        assertThat(failure.output).isEqualTo("check.meaning = " + IS_42);
    }

    @Test
    void wrongUpgradeLeavesOldGenerationServing() {
        rig.declare("demo", Map.of("check", IS_42));
        Rig.Answer demo = rig.installAnswer("demo", 42).bind(Rig.Answer.class);

        Fixture.answering(41, rig.dropIn("demo"));

        assertThat(rig.settled("demo").reason).contains("gave 41, expected 42");
        assertThat(demo.answer()).isEqualTo(42);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            int answer(void) { return *(volatile int *)8; }     | crashed (SIGSEGV)
            void exit(int); int answer(void) { exit(0); }       | called exit(0)
            int other(void) { return 42; }                      | demo has no function answer
            """)
    void checkThatGetsNoAnswerRefusesTheLibrary(String source, String cause) {
        Fixture.compile("demo.c", source, library("demo"));
        rig.declare("demo", Map.of("check", IS_42));

        assertThat(rig.settled("demo").state).isEqualTo(BackendDTO.State.FAILED);
        assertThat(rig.firstCandidate("demo").failure.cause).startsWith("fails check: " + cause);
        assertThat(rig.events).isEmpty();
    }

    @Test
    void checkThatHangsIsKilled() {
        rig.configure("probe.timeout", "1500ms");
        Fixture.compile("demo.c", "int pause(void); int answer(void) { for (;;) pause(); }", library("demo"));
        rig.declare("demo", Map.of("check", IS_42, "isolation", "process"));

        assertThat(rig.firstCandidate("demo").failure.cause)
                .isEqualTo("fails check: hung, with no answer within 1500 ms");
        assertThat(ProcessHandle.current().children())
                .noneMatch(child -> child.info().command().orElse("").startsWith(rig.cache + "/runs"));
    }

    @Test
    void editedChecksJudgeTheActiveLibraryAgain() {
        Fixture.answering(41, library("first"));
        Fixture.answering(42, library("second"));
        rig.declare("demo", Map.of("library", "first, second"));
        assertThat(answer()).isEqualTo(41);

        rig.declare("demo", Map.of("library", "first, second", "check", "'int answer()' => 41"));
        assertThat(rig.settled("demo").generations).hasSize(1);

        rig.declare("demo", Map.of("library", "first, second", "check", IS_42));
        assertThat(answer()).isEqualTo(42);

        rig.declare("demo", Map.of("library", "first, second", "check", "'int answer()' => 43"));
        assertThat(rig.settled("demo").state).isEqualTo(BackendDTO.State.FAILED);

        rig.declare("demo", Map.of("library", "first, second", "check", "'int answer()' => 41"));
        assertThat(answer()).isEqualTo(41);
    }

    @Test
    void warmStartRepeatsNoCheckThatTheContentHasPassed() throws InterruptedException {
        Fixture.compile("demo.c", """
                #include <stdio.h>
                int note(const char *file) { FILE *f = fopen(file, "a"); fputs("ran\\n", f); return fclose(f); }
                """, library("demo"));
        String note = "'int note(const char*)' " + rig.root.resolve("runs") + " => 0";
        rig.declare("demo", Map.of("check", note));
        rig.provider("demo");

        try (Rig warm = new Rig("prefixes", rig.prefix.toString(), "cache", rig.cache.toString())) {
            warm.declare("demo", Map.of("check", note));
            warm.provider("demo");
            assertThat(rig.sh("cat runs").lines()).hasSize(1);

            warm.declare("demo", Map.of("check", note, "check.again", note));
            warm.provider("demo");
            assertThat(rig.sh("cat runs").lines()).hasSize(3);
        }
    }

    @Test
    void checksRunAfterInitAndLeaveNoTraceInWhatServes() {
        Fixture.compile("demo.c", """
                static int count;
                void start(void) { count = 40; }
                int answer(void) { return ++count; }
                void halve(float *x, int *n) { x[0] /= 2; n[0] /= 2; }
                """, library("demo"));
        List<String> checks = List.of("'int answer()' => 41", IS_42, "'void halve(float*, int*)' [1] [5] => [0.5] [2]");
        rig.declare("demo", Map.of("init", "start", "check", checks));

        assertThat(answer()).isEqualTo(41);
    }

    @Test
    void opsAreCheckedWithTheirAttributes() {
        Toy.build(rig, "toy");
        rig.declare("toy", Map.of("check", "add float64:[0.1,1] [0.1,2] --attr scale=2 => [0.3,5]"));
        assertThat(rig.settled("toy").reason).isNull();

        rig.declare("toy", Map.of("check", "add [1,2] [3,4] => [4,7]"));
        assertThat(rig.settled("toy").reason).contains("gave [4,6], expected [4,7]");

        rig.declare("toy", Map.of("check", "add [1] [1] --attr scale=-1 => [0]"));
        assertThat(rig.settled("toy").reason).contains("fails check", "a scale of -1 is negative");
    }

    @Test
    void passOnADeviceIsNotKept() {
        rig.sh("touch device");
        rig.declare("toy", Map.of("check", "answer => 1"));

        assertThat(Toy.answer(
                        Toy.install(rig, "toy", Toy.deviceFile(rig, "device")).op("answer")))
                .isEqualTo(1);
        assertThat(rig.cache.resolve("checks"))
                .satisfiesAnyOf(
                        notes -> assertThat(notes).doesNotExist(),
                        notes -> assertThat(notes).isEmptyDirectory());
    }

    private Path library(String name) {
        return rig.prefix.resolve("lib/lib" + name + ".so");
    }

    private int answer() {
        return rig.provider("demo").bind(Rig.Answer.class).answer();
    }
}
