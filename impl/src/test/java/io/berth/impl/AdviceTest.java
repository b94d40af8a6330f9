package io.berth.impl;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.dto.FailureDTO;
import io.berth.fixtures.Fixture;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A refusal names its real cause, and a cure that works. */
class AdviceTest {
    private final Rig rig = new Rig();

    @AfterEach
    void stop() throws InterruptedException {
        rig.close();
    }

    private FailureDTO failure() {
        return rig.firstCandidate("demo").failure;
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0 | std::string label()                | label().size()
            1 | int label(const std::string &text) | label("")
            """)
    void otherStringAbiIsNamedWithTheFlagThatMatches(int abi, String function, String use) {
        String head = "#include <string>\nnamespace acme { " + function;
        String flag = "-D_GLIBCXX_USE_CXX11_ABI=";
        Path host = Fixture.compile(
                "host.cpp",
                head + " { return {}; } }",
                rig.prefix.resolve("lib/libhost.so"),
                flag + abi,
                "-Wno-unused-parameter",
                "-Wl,-soname,libhost.so");
        Fixture.compile(
                "demo.cpp",
                head + "; } extern \"C\" int answer() { return acme::" + use + "; }",
                rig.dropIn("demo"),
                flag + (1 - abi),
                "-Wl,--no-as-needed",
                host.toString());
        assertThat(failure().advice).contains(host.toString(), flag + abi);
    }

    @ParameterizedTest
    @ValueSource(strings = {"libc.musl-x86_64.so.1", "libc.so"})
    void libraryForAnotherCLibraryIsNotToldToInstallThat(String soname) {
        Path other =
                Fixture.build("dependency.c", rig.root.resolve("other"), "-DDEPENDENCY=1", "-Wl,-soname," + soname);
        Fixture.build("dependent.c", rig.dropIn("demo"), "-DANSWER=1", "-nostdlib", other.toString());
        assertThat(failure().cause).startsWith("is built for another C library, musl");
        assertThat(failure().advice).contains("build for glibc");
    }

    @Test
    void exhaustedStaticTlsIsCuredByAProcess() {
        rig.declare("demo", Map.of("isolation", "none"));
        Fixture.compile(
                "tls.c",
                "__thread char big[8192]; int answer(void) { return ++big[0]; }",
                rig.dropIn("demo"),
                "-ftls-model=initial-exec");
        assertThat(failure().advice)
                .contains("remove isolation = none", "optional_static_tls=20480")
                .doesNotContain("undefined");
        rig.undeclare("demo");
        assertThat(rig.provider("demo").bind(Rig.Answer.class).answer()).isEqualTo(1);
    }

    @Test
    void fileThatIsThereIsNotCalledAbsent() {
        rig.sh("echo '!<arch>' > prefix/lib/libacme.a");
        rig.declare("demo", Map.of("library", rig.prefix + "/lib/libacme.a"));
        assertThat(failure().cause).isEqualTo("is a static library");
        rig.declare("demo", Map.of("library", "acme"));
        assertThat(rig.settled("demo").suggestions.get(0)).contains("libacme.a is a static library");
        rig.declare("demo", Map.of("library", rig.prefix + "/lib"));
        assertThat(rig.settled("demo").suggestions.get(0)).contains("/lib is a directory");
    }

    @Test
    void filesThatNothingServesAreReportedButDataAndDependenciesAreNot() {
        rig.sh("cd prefix/lib/berth; touch libalone.so.1");
        Rig.await("the warning")
                .until(() -> rig.warnings.stream().anyMatch(line -> line.contains("libalone.so.1: nothing serves it")));

        rig.installAnswer("demo", 1);
        rig.sh("cd prefix/lib/berth; touch README table.bin libdemo.a acme.so acme.propertes libacme.a");
        Rig.await("the problems")
                .untilAsserted(
                        () -> assertThat(rig.runtime.status().problems)
                                .map(line -> line.substring(line.lastIndexOf('/') + 1))
                                .containsExactly(
                                        "acme.propertes: nothing serves it, because a declaration's name ends in .properties; rename it to acme.properties",
                                        "acme.so: nothing serves it, because it is no drop-in; add a link to it named libacme.so, or declare it",
                                        "libacme.a: nothing serves it, because it is a static library; install the shared build, or link one with -shared"));
    }
}
