package io.berth.impl;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.dto.GenerationDTO;
import io.berth.fixtures.Fixture;
import io.berth.impl.Rig.Answer;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UnloadTest {
    private final Rig rig = new Rig();

    @AfterEach
    void stop() throws InterruptedException {
        rig.close();
    }

    @ParameterizedTest(name = "{2}")
    @CsvSource(delimiter = '|', textBlock = """
            lingering.c          | -DTHREAD         | it still has a thread at libdemo.so+0x
            lingering.c          | -DKEY            | it still has a thread-key destructor at libdemo.so+0x
            lingering.c          | -DHANDLER        | it uses signal
            lingering.c          | -fopenmp         | it uses OpenMP
            lingering_thread.cpp | -pthread         | a std::thread is running
            answer.c             | -Wl,-z,nodelete  | the loader keeps it
            """)
    void codeThatCanStillBeReachedStaysMappedAndTheStatusSaysWhy(String source, String flag, String reason) {
        GenerationDTO old = retire(source, flag, true);
        assertThat(old.mapped).isTrue();
        assertThat(old.keptBecause).contains(reason);
        assertThat(rig.settled("demo").retiredStillMapped).isEqualTo(1);
    }

    @Test
    void libraryThatCouldHaveStartedAThreadButDidNotIsUnmapped() {
        assertThat(retire("lingering.c", "-DTHREAD", false).mapped).isFalse();
    }

    @Test
    void threadIsSeenAlsoAfterTheCacheHasMoved() {
        Answer demo =
                rig.install("demo", "lingering.c", "-DANSWER=1", "-DTHREAD").bind(Answer.class);
        assertThat(demo.answer()).isEqualTo(1);
        rig.sh("mv cache old; rm -r old");
        rig.installAnswer("demo", 2);
        assertThat(rig.retired("demo", 1).keptBecause).contains("it still has a thread");
    }

    @Test
    void libraryThatOnlyImportsDlopenIsUnmappedWhateverOthersHaveLoaded() {
        Fixture.compile(
                "opener.c",
                "#include <dlfcn.h>\nint answer(void) { return 1; } void *never(void) { return dlopen(0, 0); }",
                rig.dropIn("demo"));
        rig.provider("demo");
        System.load(
                Fixture.answering(0, rig.root.resolve("elsewhere/libjni.so")).toString());

        rig.installAnswer("demo", 2);

        assertThat(rig.retired("demo", 1).keptBecause).isNull();
    }

    @Test
    void libraryThatHasOpenedAnotherAnywhereStaysMapped() {
        Path plugin = Fixture.build("dependency.c", rig.root.resolve("elsewhere/libhelper.so"), "-DDEPENDENCY=0");
        String source = "#include <dlfcn.h>\nint answer(void) { return dlopen(\"" + plugin + "\", RTLD_NOW) != 0; }";
        Fixture.compile("opener.c", source, rig.dropIn("demo"));
        assertThat(rig.provider("demo").bind(Answer.class).answer()).isEqualTo(1);
        rig.installAnswer("demo", 2);
        assertThat(rig.retired("demo", 1).keptBecause).contains("it has opened " + plugin);
    }

    @Test
    void editOfTheDeclarationOutlivesARenewal() throws InterruptedException {
        rig.installAnswer("demo", 1);
        rig.declare("demo", Map.of("unload", "never"));
        rig.settled("demo");

        rig.runtime.renew("demo");
        rig.runtime.renew("demo");

        assertThat(rig.retired("demo", 2).keptBecause).contains("unload = never");
    }

    @Test
    void declarationOverrulesTheJudgement() {
        rig.declare("demo", Map.of("unload", "never"));
        assertThat(retire("answer.c", "-O0", true).keptBecause).contains("unload = never");

        rig.install("demo", "answer.c", "-DANSWER=3", "-Wl,--no-as-needed", "-lgomp");
        rig.declare("demo", Map.of("unload", "always"));
        rig.settled("demo");
        rig.installAnswer("demo", 4);
        assertThat(rig.retired("demo", 3).mapped).isFalse();
    }

    private GenerationDTO retire(String source, String flag, boolean called) {
        Answer demo = rig.install("demo", source, "-DANSWER=1", flag).bind(Answer.class);
        if (called) {
            assertThat(demo.answer()).isEqualTo(1);
        }
        rig.installAnswer("demo", 2);
        return rig.retired("demo", 1);
    }
}
