package io.berth.impl;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.fixtures.Fixture;
import io.berth.impl.support.Background;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A library is linked as glibc links it for a C program. */
class LoaderRulesTest {
    private final Rig rig = new Rig();

    @AfterEach
    void stop() throws InterruptedException {
        rig.close();
    }

    private Path library(String file, String code, String... flags) {
        Path path = rig.prefix.resolve(file);
        return Fixture.compile(
                "code.c",
                code,
                path,
                Stream.concat(Stream.of("-Wl,--no-as-needed,-soname," + path.getFileName()), Stream.of(flags))
                        .toArray(String[]::new));
    }

    private int answer() {
        return rig.provider("demo").bind(Rig.Answer.class).answer();
    }

    @Test
    void dependencyThatDefinesNoVersionsSatisfiesAny() {
        String code = "#include <unistd.h>\nint dependency(void) { return getpid() ? 40 : 0; }";
        rig.sh("echo 'V1 { global: dependency; };' > versions");
        Path versioned = library("elsewhere/libdep.so.1", code, "-Wl,--version-script=" + rig.root + "/versions");
        library("lib/libdep.so.1", code);
        Fixture.build("dependent.c", rig.dropIn("demo"), "-DANSWER=2", versioned.toString());
        assertThat(answer()).isEqualTo(42);
    }

    @Test
    void commonDependencyIsTheInspectedFileThoughAnothersDirectoryHasItsName() {
        Path first = library("a/libcommon_one.so", "int one(void) { return 1; }");
        library("a/libcommon_two.so", "int two(void) { return 600; }");
        Path second = library("b/libcommon_two.so", "int two(void) { return 20; }");
        Path demo = library(
                "opt/libdemo.so",
                "int one(void), two(void); int answer(void) { return one() + two(); }",
                first.toString(),
                second.toString(),
                "-Wl,-rpath,$ORIGIN/../b:$ORIGIN/../a");
        rig.declare(
                "demo", Map.of("library", demo.toString(), "shared", "common_one, common_two", "isolation", "none"));
        assertThat(answer()).isEqualTo(21);
    }

    @ParameterizedTest
    @CsvSource({"filter, none", "auxiliary, none", "filter, process"})
    void filteredLibraryIsPrivateAndItsSymbolsComeFirst(String kind, String isolation) {
        library("lib/libreal.so", "int answer(void) { return 1; }");
        Path demo = library(
                "opt/libdemo.so",
                "int answer(void) { return -1; }",
                "-Wl,--" + kind + "=libreal.so,-rpath,$ORIGIN/../lib");
        rig.declare("demo", Map.of("library", demo.toString(), "isolation", isolation));
        assertThat(answer()).isEqualTo(1);
        library("lib/libreal.so", "int answer(void) { return 2; }");
        assertThat(answer()).isEqualTo(2);
    }

    @Test
    void onlyAnAuxiliaryLibraryMayBeAbsent() {
        library("lib/berth/libstrict.so", "int answer(void) { return -1; }", "-Wl,--filter=libreal.so");
        library("lib/berth/libdemo.so", "int answer(void) { return -1; }", "-Wl,--auxiliary=libreal.so");
        assertThat(rig.settled("strict").reason).contains("needs libreal.so, which is in none of");
        assertThat(answer()).isEqualTo(-1);
        library("lib/libreal.so", "int answer(void) { return 1; }");
        assertThat(answer()).isEqualTo(1);
    }

    @Test
    void berthsOwnThreadsHaveTheStackOfACProgram() {
        library("lib/berth/libdemo.so", """
                int answer(void) {
                    volatile char large[4 << 20];
                    for (int i = sizeof large - 1; i >= 0; i -= 1024) large[i] = 30;
                    return large[1023];
                }
                """);
        assertThat(CompletableFuture.supplyAsync(
                                this::answer,
                                task -> Background.newThread("caller", task).start())
                        .join())
                .isEqualTo(30);
    }
}
