package io.berth.tools.itest;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonParser;
import io.berth.embedded.Berth;
import io.berth.fixtures.Fixture;
import io.berth.fixtures.Shell;
import io.berth.tools.itest.Program.Ending;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The slips of someone who is new to Berth. */
class FirstUseIT {
    private Account user;

    @BeforeEach
    void makeAccount(@TempDir Path home) throws IOException {
        user = new Account(home);
    }

    @Test
    void whatALibraryPrintsStaysOutOfTheJson() {
        Fixture.compile("loud.c", """
                #include <stdio.h>
                __attribute__((constructor)) static void greet(void) { puts("hello"); fflush(stdout); }
                """, user.home.resolve("opt/lib/berth/libloud.so"));

        Ending ending = user.berth("describe", "loud", "--json", "--prefix=~/opt");

        assertThat(JsonParser.parseString(ending.output()).getAsJsonObject().has("ops"))
                .isTrue();
        assertThat(ending.err()).isEqualTo("hello\n");
    }

    @Test
    void listNamesACarriedLibraryByItsBundleAndPointsOutAPrefixThatIsTooDeep() throws IOException {
        Files.createDirectories(user.home.resolve("opt/lib/berth"));

        Ending ending = user.berth("list", "--set", "only=cpu", "--prefix", "opt/lib/berth");

        assertThat(ending.output())
                .containsPattern("(?m)^cpu +active +1 +1\\.\\S+ +libberth_cpu.so in bundle io.berth.backend.cpu$");
        assertThat(ending.err()).endsWith("name the directory that holds lib/, " + user.home.resolve("opt") + "\n");
    }

    @Test
    void fullHeapIsExplainedInOneLine() {
        Shell.sh(user.home, "/usr/bin/python3 -c \"import numpy; numpy.save('many.npy', numpy.full(1 << 22, b'a'))\"");
        user.environment.merge("JAVA_OPTS", " -Xmx40m", String::concat);

        Ending ending = user.berth("call", "cpu", "relu", "many.npy");

        assertThat(ending.status()).isEqualTo(1);
        assertThat(ending.err())
                .contains("ran out of memory", "-Xmx in JAVA_OPTS")
                .hasLineCount(1);
    }

    @Test
    void tvmWithTheNewerApiIsCalledThatAndCanStillBeBound() throws IOException {
        Fixture.compile("tvm.c", """
                int TVMFFIFunctionCall(void) { return 21; }
                """, user.home.resolve(".local/lib/libtvm_runtime.so"));
        Path declarations = Files.createDirectories(user.home.resolve(".local/lib/berth"));
        Files.writeString(declarations.resolve("ffi.properties"), "library = tvm_runtime\n");

        assertThat(user.berth("why", "tvm").out()).contains("is TVM 0.21 or later", "install TVM 0.20 or earlier");
        assertThat(user.berth("call", "ffi", "int TVMFFIFunctionCall(void)").output())
                .isEqualTo("21\n");
    }

    @Test
    void noCommandGetsTheListOfThem() {
        Ending ending = user.berth();

        assertThat(ending.status()).isEqualTo(2);
        assertThat(ending.err()).contains("Commands:", "verify");
    }

    @Test
    void summaryHasTheProblemsOfTheStatusAndNoBackend() throws Exception {
        Path dropIns = Files.createDirectories(user.home.resolve("lib/berth"));
        Files.writeString(dropIns.resolve("demo.properties"), "isolaton = process\n");

        try (Berth berth = Berth.builder()
                .set("cache", user.home.resolve("cache").toString())
                .set("only", "demo")
                .prefix(user.home)
                .start()) {
            assertThat(berth.runtime().awaitSettled("demo", Duration.ofMinutes(1)))
                    .isTrue();

            assertThat(berth.runtime().summary().backends).isEmpty();
            assertThat(berth.runtime().summary().problems)
                    .anyMatch(problem -> problem.contains("isolaton"))
                    .isEqualTo(berth.runtime().status().problems);
        }
    }

    @Test
    void misspeltKeyOfAnEmbeddedDeclarationIsAProblemAndStopsNothing() throws InterruptedException {
        try (Berth berth = Berth.builder()
                .set("cache", user.home.resolve("cache").toString())
                .set("only", "demo")
                .declare("demo", Map.of("isolaton", "process"))
                .start()) {
            assertThat(berth.runtime().awaitSettled(Duration.ofMinutes(1))).isTrue();
            assertThat(berth.runtime().summary().problems)
                    .anyMatch(problem -> problem.contains("did you mean 'isolation'?"));
        }
    }
}
