package io.berth.impl;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.BackendProvider;
import io.berth.fixtures.Fixture;
import io.berth.impl.Rig.Answer;
import io.berth.impl.os.Mappings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Two generations that are loaded at once, and name everything alike, each run their own code. */
class OwnCodeTest {
    private interface Statics {
        int outer_count();

        int inner_count();

        int inner_hook();

        int throw_and_catch();
    }

    private final Rig rig = new Rig();
    private final Path lib = rig.prefix.resolve("lib");

    @AfterEach
    void stop() throws InterruptedException {
        rig.close();
    }

    @Test
    void eachHasItsOwnHelpersAndNoWatchedFileIsMapped() {
        Answer first =
                rig.installAnswer("demo", 1, "-Wl,-soname,libdemo.so").acquire().bind(Answer.class);
        Answer second = rig.installAnswer("demo", 2, "-Wl,-soname,libdemo.so").bind(Answer.class);
        assertThat(first.answer()).isEqualTo(1);
        assertThat(second.answer()).isEqualTo(2);
        assertThat(Mappings.read().under(rig.prefix).regions()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-Wl,-z,separate-code",
                "-Wl,-z,noseparate-code",
                "-Wl,-Ttext-segment=0x10000000",
                "-Wl,-z,max-page-size=0x200000"
            })
    void functionsAreToldFromVariablesWhereverTheSegmentsLie(String layout) {
        Fixture.compile("both.c", "int counter = 7; int answer(void) { return counter; }", rig.dropIn("demo"), layout);
        BackendProvider demo = rig.provider("demo");

        assertThat(demo.bind(Answer.class).answer()).isEqualTo(7);
        assertThat(demo.has("counter")).isFalse();
        assertThat(demo.has("strlen")).isFalse();
        assertThat(rig.generation("demo", 1).mapped).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"by soname", "by path", "by file name", "by origin", "with versions"})
    void eachHasItsOwnDependency(String linked) {
        Answer[] generations = new Answer[2];
        for (int i = 0; i < 2; i++) {
            String naming = switch (linked) {
                case "by soname" -> "-Wl,-soname,libdependency.so";
                case "by origin" -> "-Wl,-soname,$ORIGIN/../libdependency.so";
                case "with versions" -> "-Wl,-soname,libdependency.so,--default-symver";
                default -> "-O0";
            };
            Path dependency =
                    Fixture.build("dependency.c", lib.resolve("libdependency.so"), "-DDEPENDENCY=" + i, naming);
            String link = linked.equals("by path") ? dependency.toString() : "-ldependency";
            BackendProvider demo =
                    rig.install("demo", "dependent.c", "-DANSWER=10", "-L" + lib, link, "-Wl,-rpath," + lib);
            generations[i] = demo.acquire().bind(Answer.class);
        }
        assertThat(generations[0].answer()).isEqualTo(10);
        assertThat(generations[1].answer()).isEqualTo(11);
        assertThat(Mappings.read().under(rig.prefix).regions()).isEmpty();
    }

    @Test
    void inlineStaticIsOneObjectInAGenerationAndAnotherInTheNext() {
        Statics first = installStatics(100);
        assertThat(rig.sh("readelf --dyn-syms -W " + rig.dropIn("demo"))).contains("UNIQUE");
        assertThat(first.outer_count()).isEqualTo(101);
        assertThat(first.inner_count()).isEqualTo(102);

        Statics second = installStatics(200);
        assertThat(second.inner_count()).isEqualTo(201);
        assertThat(second.outer_count()).isEqualTo(202);
        assertThat(first.outer_count()).isEqualTo(103);
        assertThat(first.inner_hook()).isEqualTo(100);
        assertThat(second.inner_hook()).isEqualTo(200);
        assertThat(second.throw_and_catch()).isEqualTo(200);
    }

    private Statics installStatics(int start) {
        Path inner = Fixture.build(
                "statics.cpp",
                lib.resolve("libinner.so.1"),
                "-DINNER",
                "-DSTART=" + start,
                "-Wl,-soname,libinner.so.1");
        return rig.install("demo", "statics.cpp", "-DSTART=" + start, "-Wl,--no-as-needed", inner.toString())
                .acquire()
                .bind(Statics.class);
    }

    @Test
    void dependencyDeclaredSharedIsTheProcessesOwn() {
        Path common = Fixture.build(
                "dependency.c",
                lib.resolve("libcommonplace.so.1"),
                "-DDEPENDENCY=1",
                "-Wl,-soname,libcommonplace.so.1");
        Fixture.build("dependent.c", lib.resolve("libdemo.so"), "-DANSWER=10", common.toString());
        rig.declare("demo", Map.of("shared", "commonplace"));
        assertThat(rig.provider("demo").bind(Answer.class).answer()).isEqualTo(11);
        assertThat(rig.firstCandidate("demo").dependencies.get(0).shared).isTrue();
        assertThat(Mappings.read().regions()).anyMatch(region -> region.file().equals(common.toString()));
    }

    @Test
    void libraryFindsItsDataBesideItselfAndFollowsAFlipToOtherData() {
        Fixture.build("self_locating.c", rig.root.resolve("v1/lib/libdemo.so"));
        rig.sh(
                "mkdir v1/share; echo 1 > v1/share/answer; cp -a v1 v2; echo 2 > v2/share/answer; rm -r prefix; ln -s v1 prefix");
        rig.declare("demo", Map.of());
        Answer demo = rig.provider("demo").bind(Answer.class);
        assertThat(demo.answer()).isEqualTo(1);

        rig.sh("ln -s v2 new; mv -T new prefix");
        rig.settled("demo");
        rig.retired("demo", 1);
        assertThat(demo.answer()).isEqualTo(2);
        assertThat(rig.root.resolve("v1/share/answer"))
                .as("deleting a copy follows no link")
                .exists();
    }

    @Test
    void dataIsMirroredAgainWhenTheCacheHasBeenDeleted() {
        rig.sh("mkdir prefix/lib/share; echo 7 > prefix/lib/share/answer");
        Answer demo = rig.install("demo", "self_locating.c").bind(Answer.class);
        rig.sh("mv cache old; rm -r old");
        rig.settled("demo");
        assertThat(demo.answer()).isEqualTo(7);
    }

    @Test
    void upgradeOfALibraryThatMustStayHereAndLoadsOnlyOnceWaitsForARestartAndHoldsUpNoNeighbour() {
        rig.install("neighbour", "self_locating.c", "-DPLUGIN=1");
        Path registry = Fixture.build("registry.c", lib.resolve("libregistry.so"), "-Wl,-soname,libregistry.so");
        rig.declare("demo", Map.of("shared", "registry", "isolation", "none"));
        Answer demo = rig.install("demo", "registry.c", "-DANSWER=1", registry.toString())
                .bind(Answer.class);
        rig.install("demo", "registry.c", "-DANSWER=2", registry.toString());
        assertThat(rig.settled("demo").reason).contains("waits for a restart", "beside the loaded version it aborted");
        assertThat(demo.answer()).isEqualTo(1);

        assertThat(rig.installAnswer("neighbour", 3).bind(Answer.class).answer())
                .isEqualTo(3);
    }

    @Test
    void libraryCannotMakeTheStacksExecutableOrChangeJavasArithmetic() throws IOException {
        rig.declare("demo", Map.of("load", "lazy", "isolation", "none"));
        Answer demo =
                rig.installAnswer("demo", 1, "-Wl,-z,execstack", "-ffast-math").bind(Answer.class);
        assertThat(Double.MIN_NORMAL / (3 + demo.answer()) > 0).isTrue();
        assertThat(Files.readAllLines(Path.of("/proc/self/maps")))
                .noneMatch(line -> line.contains(" rwxp ") && line.endsWith("[stack]"));
    }

    @Test
    void anotherMajorVersionServesOnlyWhenTheDeclarationNamesIt() {
        Fixture.answering(1, lib.resolve("libdemo.so.1"), "-Wl,-soname,libdemo.so.1");
        rig.declare("demo", Map.of());
        Answer demo = rig.provider("demo").bind(Answer.class);
        assertThat(rig.properties.get("demo")).containsEntry("berth.version", "1");

        Fixture.answering(2, lib.resolve("libdemo.so.2"), "-Wl,-soname,libdemo.so.2");
        assertThat(rig.firstCandidate("demo").failure.advice).contains("library = libdemo.so.2");
        assertThat(demo.answer()).isEqualTo(1);

        rig.declare("demo", Map.of("library", "libdemo.so.2"));
        rig.settled("demo");
        assertThat(demo.answer()).isEqualTo(2);
    }

    @Test
    void prefixMayHaveSpacesAndOtherLetters() {
        Path odd = rig.root.resolve("my $prefix, größer");
        Path dependency = Fixture.build(
                "dependency.c", odd.resolve("lib/libdependency.so"), "-DDEPENDENCY=1", "-Wl,-soname,libdependency.so");
        Fixture.build("dependent.c", odd.resolve("lib/berth/libdemo.so"), "-DANSWER=10", dependency.toString());
        rig.sh("rm -r prefix; ln -s my* prefix");
        rig.configure("cache", rig.root.resolve("a cache; 100%").toString());
        assertThat(rig.provider("demo").bind(Answer.class).answer()).isEqualTo(11);
    }
}
