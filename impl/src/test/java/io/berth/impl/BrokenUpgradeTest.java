package io.berth.impl;

import static io.berth.api.dto.CandidateDTO.Verdict.UNLOADABLE;
import static io.berth.api.dto.CandidateDTO.Verdict.UNSUITABLE;
import static io.berth.impl.Rig.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.dto.BackendDTO;
import io.berth.api.dto.CandidateDTO;
import io.berth.api.dto.FailureDTO;
import io.berth.fixtures.Fixture;
import io.berth.fixtures.Traffic;
import io.berth.impl.Rig.Answer;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each bad file lands on a working backend under load, is explained, and is followed unprompted by a good one. */
class BrokenUpgradeTest {
    private static Rig rig;
    private static Answer demo;
    private static Path library;

    private Traffic traffic;
    private int before;

    @BeforeAll
    static void start() {
        rig = new Rig();
        library = rig.dropIn("demo");
        Fixture.answering(1, rig.root.resolve("good1"));
        Fixture.answering(2, rig.root.resolve("good2"));
        Fixture.answering(666, rig.root.resolve("whole"));
        demo = rig.installAnswer("demo", 1).bind(Answer.class);
    }

    @BeforeEach
    void load() throws InterruptedException {
        before = demo.answer();
        rig.warnings.clear();
        traffic = Load.on(demo, 1, 2);
    }

    @AfterEach
    void goodFileTakesOver() throws InterruptedException {
        try (Traffic running = traffic) {
            rig.configure("probe.timeout", "20s");
            rig.sh("cp good" + (3 - before) + " new; [ ! -d " + library + " ] || rmdir " + library + "; mv -T new "
                    + library);
            rig.undeclare("demo");
            await("the good file").until(() -> demo.answer() == 3 - before);
        }
        assertThat(rig.settled("demo").reason).isNull();
        assertThat(rig.events).doesNotContain("unregistered demo");
    }

    @AfterAll
    static void stop() throws InterruptedException {
        rig.close();
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            is empty                                 | : > bad
            is cut short: it ends inside its header  | head -c 3 whole > bad
            is cut short: its header ends            | head -c 40 whole > bad
            is cut short: its segment table ends     | head -c 200 whole > bad
            is cut short: its segment                | head -c 5000 whole > bad
            is cut short: its section table ends     | head -c -1 whole > bad
            zeros where its section table should be  | head -c 4200 whole > bad; truncate -r whole bad
            zeros where its section table should be  | head -c -100 whole > bad; truncate -r whole bad
            it starts with zeros                     | truncate -r whole bad
            is a Git LFS pointer                     | printf 'version https://git-lfs.github.com/spec/v1\\noid sha256:0\\nsize 1\\n' > bad
            is a linker script that names no shared  | echo 'GROUP ( libnowhere.so.6 libm.a )' > bad
            is an executable                         | echo 'int main(void) { return 0; }' > m.c; cc -pie -fPIE m.c -o bad
            is an executable                         | echo 'int main(void) { return 0; }' > m.c; cc -no-pie m.c -o bad
            is an object file                        | echo 'int x;' > m.c; cc -c m.c -o bad
            is a static library                      | ar rc bad whole
            holds only debug symbols                 | objcopy --only-keep-debug whole bad
            is built for riscv64                     | cp whole bad; printf '\\363' > b; dd if=b of=bad bs=1 seek=18 conv=notrunc
            is built for 32-bit                      | cp whole bad; printf '\\001' > b; dd if=b of=bad bs=1 seek=4 conv=notrunc
            is a Windows DLL                         | printf 'MZ\\220\\000' > bad; truncate -s 1024 bad
            is a compressed archive                  | gzip -c whole > bad
            is text, not a library                   | echo '<html>404</html>' > bad
            is not a regular file                    | mkfifo bad
            anyone may overwrite                     | cp whole bad; chmod o+w bad
            """)
    void fileThatIsNoLibraryIsRefusedUnread(String cause, String script) {
        rig.sh(script + "; mv -T bad " + library);
        assertThat(refusal(UNLOADABLE, cause).step).isEqualTo("inspect");
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            crashed (SIGSEGV) while loading        | *(volatile int *)8 = 1
            illegal instruction (SIGILL)           | __builtin_trap()
            crashed (SIGTRAP) while loading        | raise(SIGTRAP)
            aborted (SIGABRT) while loading        | abort()
            called exit(0) while loading           | exit(0)
            called exit(139) while loading         | exit(139)
            crashed (SIGALRM) while loading        | raise(SIGALRM)
            crashed (SIGSEGV) while loading        | pthread_create(&(pthread_t){0}, NULL, crash_soon, NULL)
            called exit(3) while loading           | _exit(3)
            """)
    void constructorThatEndsItsProcessEndsOnlyTheProbe(String cause, String mischief) {
        Fixture.build("hostile.c", library, "-DMISCHIEF=" + mischief, "-Wno-array-bounds");
        FailureDTO failure = refusal(UNLOADABLE, cause);
        assertThat(failure.step).isEqualTo("probe");
        assertThat(failure.output).startsWith("starting up");
    }

    @Test
    void handlerThatWouldCrashTheJvmIsRefusedIfTheLibraryMustStayHere() {
        rig.declare("demo", Map.of("isolation", "none", "library", library.toString()));
        rig.settled("demo");
        Fixture.build("hostile.c", library, "-DMISCHIEF=signal(SIGSEGV, swallow)");

        assertThat(rig.firstCandidate("demo").failure.cause).startsWith("replaces the JVM's handler for SIGSEGV");
    }

    @Test
    void constructorThatHangsIsKilled() {
        rig.configure("probe.timeout", "4s");
        Fixture.build("hostile.c", library, "-DMISCHIEF=for (;;) puts(\"still here\")");
        assertThat(refusal(UNLOADABLE, "hung while loading: no answer within 4 s").output)
                .contains("still here")
                .hasSizeLessThan(10_000);
        assertThat(ProcessHandle.current().children())
                .noneMatch(child -> child.info().commandLine().orElse("").contains(rig.cache.toString()));
    }

    @Test
    void destructorThatCrashesIsRefusedSinceItWouldRunAtExit() {
        Fixture.build("hostile.c", library, "-DAT_END", "-DMISCHIEF=abort()");
        refusal(UNLOADABLE, "aborted (SIGABRT) while unloading");
    }

    @Test
    void boundFunctionThatBecameAVariableIsMissing() {
        Fixture.compile("variable.c", "int answer = 666;", library);
        refusal(UNSUITABLE, "lacks symbol answer");
    }

    @Test
    void initFunctionThatCrashesIsCaughtToo() {
        rig.declare("demo", Map.of("library", library.toString(), "init", "start"));
        rig.settled("demo");
        Fixture.build("hostile.c", library, "-DIN_INIT", "-DMISCHIEF=abort()");
        assertThat(rig.firstCandidate("demo").failure.cause).isEqualTo("aborted (SIGABRT) in its init function start");
    }

    @Test
    void unresolvedSymbolIsNamedInTheUsersFile() {
        Fixture.build("hostile.c", library, "-DMISCHIEF=if (getenv(\"NEVER\")) nowhere_defined()");
        refusal(UNLOADABLE, library + ": undefined symbol: nowhere_defined");
    }

    @Test
    void missingDependencyNamesThePlacesAndTheVersionThatIsThere() {
        Path needed = dependency("libgone.so.13", rig.root);
        dependency("libgone.so.12", rig.prefix.resolve("lib"));
        Fixture.build(
                "dependent.c", library, "-DANSWER=666", needed.toString(), "-Wl,--enable-new-dtags,-rpath,/opt/none");
        FailureDTO failure = refusal(UNLOADABLE, "needs libgone.so.13, which is in none of: /opt/none (RUNPATH), ");
        assertThat(failure.advice).endsWith("libgone.so.12: install version 13, or rebuild against 12");
        assertThat(rig.firstCandidate("demo").dependencies)
                .anyMatch(each -> each.name.equals("libgone.so.13") && each.path == null);
    }

    @Test
    void dependencyWithoutTheNeededVersionIsNamed() {
        rig.sh("echo 'OLD { global: *; };' > old.map; echo 'NEW { global: *; };' > new.map");
        Path newer = dependency("libversioned.so.1", rig.root, "-Wl,--version-script=" + rig.root.resolve("new.map"));
        Path older = dependency(
                "libversioned.so.1", rig.prefix.resolve("lib"), "-Wl,--version-script=" + rig.root.resolve("old.map"));
        Fixture.build("dependent.c", library, "-DANSWER=666", newer.toString());
        refusal(UNLOADABLE, "needs symbol version NEW of libversioned.so.1, which " + older + " does not define");
    }

    @Test
    void upgradeWithoutABoundSymbolIsRefusedInTheBundlesName() {
        Fixture.build("dependency.c", library, "-DDEPENDENCY=666");
        assertThat(refusal(UNSUITABLE, "lacks symbol answer (for Answer.answer)").cause)
                .contains("bundle test");
    }

    @Test
    void contentWithAnotherChecksumIsRefused() {
        String declared = rig.sh("sha256sum " + library).substring(0, 64);
        rig.declare("demo", Map.of("library", library.toString(), "sha256", declared));
        assertThat(rig.settled("demo").reason).isNull();
        rig.sh("cp whole " + library);
        refusal(
                UNSUITABLE,
                "has the SHA-256 " + rig.sh("sha256sum whole").substring(0, 64) + ", and its declaration asks for "
                        + declared);
    }

    @Test
    void linkerScriptIsFollowedToTheLibraryThatItNames() {
        rig.sh("cp good" + (3 - before)
                + " prefix/lib/berth/real.so.1; printf '/* GNU ld script */\\nINPUT(real.so.1 -lm)\\n' > " + library);
        assertThat(rig.settled("demo").library).endsWith("real.so.1");
        assertThat(demo.answer()).isEqualTo(3 - before);
    }

    private static Path dependency(String soname, Path directory, String... flags) {
        return Fixture.build(
                "dependency.c",
                directory.resolve(soname),
                "-DDEPENDENCY=0",
                "-Wl,-soname," + soname,
                flags.length > 0 ? flags[0] : "-O0");
    }

    private FailureDTO refusal(CandidateDTO.Verdict verdict, String cause) {
        rig.settled("demo");
        BackendDTO status = rig.settled("demo");
        assertThat(status.state).isEqualTo(BackendDTO.State.ACTIVE);
        assertThat(status.fallback).isTrue();
        assertThat(status.reason).startsWith(library + " ").contains(cause);
        assertThat(status.candidates.get(0).verdict).isEqualTo(verdict);
        assertThat(rig.warnings).singleElement().asString().contains(cause, "falling back");
        assertThat(demo.answer()).isEqualTo(before);
        return status.candidates.get(0).failure;
    }
}
