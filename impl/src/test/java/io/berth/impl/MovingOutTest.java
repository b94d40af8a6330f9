package io.berth.impl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.berth.api.BackendCrashedException;
import io.berth.api.Lease;
import io.berth.api.bind.Pointer;
import io.berth.api.dto.BackendDTO;
import io.berth.api.dto.CandidateDTO;
import io.berth.fixtures.Fixture;
import io.berth.fixtures.Traffic;
import io.berth.impl.Rig.Answer;
import io.berth.impl.serve.Client;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** With no key set, a library stays in the container until it shows a sign of needing a process of its own. */
class MovingOutTest {
    private static final String SETS_HANDLER = """
            #include <signal.h>
            static void ignore(int number) { (void) number; }
            int take(void) { return signal(SIGNAL, ignore) == SIG_ERR; }
            int answer(void) { return 1; }
            """;

    private static final String SUMS_IN_PARALLEL = """
            int answer(void) {
                int sum = 0;
                #pragma omp parallel for reduction(+:sum) num_threads(2)
                for (int i = 0; i < ANSWER; i++) sum++;
                return sum;
            }
            """;

    private static final String RAISES = """
 #include <signal.h>
 static volatile int handled;
 static void count(int number) { handled = number == SIGNAL; }
 int answer(void) { handled = 0; signal(SIGNAL, count); raise(SIGNAL); return handled; }
 """;

    @AutoClose
    private final Rig rig = new Rig();

    private final Path lib = rig.prefix.resolve("lib");

    private Answer install(String source, String... flags) {
        Fixture.compile("demo.c", source, rig.dropIn("demo"), flags);
        return rig.provider("demo").bind(Answer.class);
    }

    private void assertMovedBecause(String... reason) {
        BackendDTO status =
                Rig.await("the move").until(() -> rig.settled("demo"), now -> "process".equals(now.isolation));
        assertThat(status.isolationReason).contains(reason);
        assertThat(status.reason).isNull();
        assertThat(rig.lines)
                .anySatisfy(
                        line -> assertThat(line).contains("process of its own").contains(reason));
        assertThat(rig.events).doesNotContain("unregistered demo");
    }

    @Test
    void libraryThatKeepsToItselfStaysHere() {
        rig.installAnswer("demo", 1);

        assertThat(rig.settled("demo").isolation).isEqualTo("none");
        assertThat(rig.settled("demo").isolationReason).isNull();
    }

    @Test
    void upgradeThatNeedsAnExecutableStackMovesOutUnderLoadAndTheNextComesBack() throws InterruptedException {
        Answer demo = rig.installAnswer("demo", 1).bind(Answer.class);

        try (Traffic traffic = Load.on(demo, 1, 2, 3)) {
            install("""
                    __attribute__((noinline)) static int call(int (*function)(void)) { return function(); }
                    int answer(void) { int two = 2; int nested(void) { return two; } return call(nested); }
                    """, "-Wl,-z,execstack");
            assertMovedBecause("needs an executable stack");
            assertThat(demo.answer()).isEqualTo(2);

            rig.installAnswer("demo", 3);
        }

        assertThat(rig.settled("demo").isolation).isEqualTo("none");
    }

    @ParameterizedTest
    @ValueSource(strings = {"SIGSEGV", "SIGTERM", "SIGUSR1"})
    void constructorThatSetsAHandlerNeverRunsHere(String signal) {
        Answer demo = install(
                SETS_HANDLER + "__attribute__((constructor)) static void go(void) { take(); }", "-DSIGNAL=" + signal);

        assertMovedBecause("changes the handler of " + signal);
        assertThat(rig.settled("demo").generation).isEqualTo(1);
        assertThat(demo.answer()).isEqualTo(1);
    }

    @Test
    void callThatSetsAHandlerGetsItsOwnSignalAndMovesTheLibraryOut() {
        Answer demo = install(RAISES, "-DSIGNAL=SIGTERM");

        assertThat(demo.answer()).isEqualTo(1);

        assertMovedBecause("changes the handler of SIGTERM");
        assertThat(demo.answer()).isEqualTo(1);
    }

    @Test
    void handlerThatAnotherBackendHasLeftBehindIsNotTakenForTheJvms() {
        Fixture.compile("other.c", RAISES, rig.dropIn("other"), "-DSIGNAL=SIGPWR");
        assertThat(rig.provider("other").bind(Answer.class).answer()).isEqualTo(1);

        assertThat(install(RAISES, "-DSIGNAL=SIGPWR").answer()).isEqualTo(1);
    }

    @Test
    void signalFromOutsideStillEndsAJvmWhoseLibraryHasAskedForIt() throws Exception {
        rig.configure("prefixes", "/nowhere");
        Fixture.compile("demo.c", RAISES, rig.dropIn("demo"), "-DSIGNAL=SIGTERM");
        rig.sh("echo 'isolation = none' > prefix/lib/berth/demo.properties");
        Process container = Container.start(rig.prefix, rig.cache);
        try {
            assertThat(container.inputReader().readLine()).isEqualTo("answer 1");
            rig.sh("kill -TERM " + container.pid());
            assertThat(container.waitFor(60, TimeUnit.SECONDS)).isTrue();
        } finally {
            container.destroyForcibly();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "strtod(\"1.5\", 0) == 1.5",
                "snprintf(text, 9, \"%g\", half) && text[1] == '.'",
                "strcoll(text, \"B\") > 0"
            })
    void libraryWorksInTheLocaleOfACProgram(String asInC) throws Exception {
        rig.configure("prefixes", "/nowhere");
        rig.sh("localedef -i de_DE -f ISO-8859-1 ./de_DE");
        Fixture.compile(
                "demo.c",
                "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\nchar text[9] = \"a\"; double half = 0.5; int answer(void) { return "
                        + asInC + "; }",
                rig.dropIn("demo"));
        Process container = Container.start(rig.prefix, rig.cache, "env", "LOCPATH=" + rig.root, "LC_ALL=de_DE");
        try {
            assertThat(container.inputReader().readLine()).isEqualTo("answer 1");
        } finally {
            container.destroyForcibly().waitFor();
        }
    }

    @Test
    void libraryGetsItsOwnFunctionAndNotTheCLibrarysNamesake() {
        Answer demo = install("int rand(void) { return 7; } int answer(void) { return rand(); }");

        assertThat(demo.answer()).isEqualTo(7);
        assertMovedBecause("it would get rand from the JVM's");
    }

    @Test
    void libraryGetsItsOwnDependencyAndNotTheJvms() {
        Path zlib = Fixture.compile(
                "z.c", "long zlibCompileFlags(void) { return 7; }", lib.resolve("libz.so.1"), "-Wl,-soname,libz.so.1");

        Answer demo = install(
                "long zlibCompileFlags(void); int answer(void) { return zlibCompileFlags(); }",
                zlib.toString(),
                "-Wl,-rpath,$ORIGIN/..");

        assertThat(demo.answer()).isEqualTo(7);
    }

    @Test
    void libraryWithAnOpenMpRuntimeOfItsOwnMovesOutAndTheDistributionsStays() {
        Answer demo = install(SUMS_IN_PARALLEL, "-DANSWER=5", "-fopenmp");
        assertThat(demo.answer()).isEqualTo(5);
        assertThat(rig.settled("demo").isolation).isEqualTo("none");

        rig.sh("cp \"$(cc -print-file-name=libgomp.so.1)\" prefix/lib; printf x >> prefix/lib/libgomp.so.1");
        install(SUMS_IN_PARALLEL, "-DANSWER=6", "-fopenmp", "-Wl,-rpath,$ORIGIN/..");

        assertMovedBecause("OpenMP runtime");
        assertThat(demo.answer()).isEqualTo(6);
    }

    @Test
    void libraryWithMuchStaticTlsNeverTakesTheJvms() {
        assertThat(rig.install("demo", "faulty.c", "-DSTATIC_TLS", "-DANSWER=1")
                        .bind(Answer.class)
                        .answer())
                .isEqualTo(1);

        assertMovedBecause("static TLS");
    }

    @Test
    void libraryThatKeepsItsThreadKeysMovesOutBeforeTheyRunShort() {
        interface Keys extends Answer {
            void give_back();
        }
        String source = """
                #include <pthread.h>
                static pthread_key_t keys[200];
                static int made;
                int answer(void) {
                    while (made < 200 && !pthread_key_create(&keys[made], 0)) made++;
                    return made == 200 ? ANSWER : -1;
                }
                void give_back(void) { while (made > 0) pthread_key_delete(keys[--made]); }
                """;
        List<Keys> generations = new ArrayList<>();
        try {
            for (int version = 1; version <= 6; version++) {
                assertThat(install(source, "-DANSWER=" + version).answer()).isEqualTo(version);
                generations.add(rig.provider("demo").acquire().bind(Keys.class));
            }
            assertMovedBecause("thread keys");
        } finally {
            generations.forEach(Keys::give_back);
        }
    }

    @Test
    void libraryThatKeepsItsMemoryMovesOut() {
        String source = """
                #include <stdlib.h>
                static void *volatile kept;
                int answer(void) { kept = kept ? kept : malloc(300 << 20); return ANSWER; }
                """;
        for (int version = 1; version <= 5; version++) {
            assertThat(install(source, "-DANSWER=" + version).answer()).isEqualTo(version);
        }

        assertMovedBecause("MB in this process");
    }

    @Test
    void moveWaitsWhileAConsumerPassesPointersBetweenBackends() {
        interface Pointers {
            Pointer own();

            int answer(Pointer ignored);
        }
        String source = "static int cell; void *own(void) { return &cell; } int answer(void) { return ANSWER; }";
        install(source, "-DANSWER=1");
        Fixture.compile("other.c", source, rig.dropIn("other"), "-DANSWER=0");
        rig.settled("other");
        Client consumer = rig.published("demo").newClient("bundle mixer");
        try (Lease demo = consumer.acquire();
                Lease other = rig.provider("other").acquire()) {
            demo.bind(Pointers.class).answer(other.bind(Pointers.class).own());
        }

        Answer demo = install(source, "-DANSWER=2", "-Wl,-z,execstack");

        assertThat(rig.firstCandidate("demo").verdict).isEqualTo(CandidateDTO.Verdict.HELD);
        assertThat(rig.settled("demo").reason).contains("bundle mixer", "pointer");
        assertThat(demo.answer()).isEqualTo(1);

        consumer.end();
        assertMovedBecause("needs an executable stack");
    }

    @Test
    void exitInACallIsReportedEndsTheJvmAsAFailureAndMovesThatBuildOut() throws Exception {
        rig.configure("prefixes", "/nowhere");
        Fixture.compile("demo.c", "#include <stdlib.h>\nint answer(void) { exit(0); }", rig.dropIn("demo"));
        Path errors = rig.root.resolve("errors");

        Process container =
                Container.start(rig.prefix, rig.cache, "sh", "-c", "exec \"$@\" 2>\"$0\"", errors.toString());

        assertThat(container.waitFor(60, TimeUnit.SECONDS)).isTrue();
        assertThat(container.exitValue()).isEqualTo(70);
        assertThat(errors).content().contains("the backend demo has called exit(0)");
        rig.configure("prefixes", rig.prefix.toString());
        assertMovedBecause("exit(0)");
        assertThatThrownBy(rig.provider("demo").bind(Answer.class)::answer).isInstanceOf(BackendCrashedException.class);
    }
}
