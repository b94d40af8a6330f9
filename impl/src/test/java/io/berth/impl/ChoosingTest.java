package io.berth.impl;

import static io.berth.impl.Rig.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.berth.api.BackendUnavailableException;
import io.berth.api.dto.BackendDTO;
import io.berth.api.dto.CandidateDTO.Verdict;
import io.berth.fixtures.Fixture;
import io.berth.impl.Rig.Answer;
import io.berth.impl.find.Machine;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which file serves a name, and what the status says of the others. */
class ChoosingTest {
    private final Rig rig = new Rig();
    private final Path lib = rig.prefix.resolve("lib");

    @AfterEach
    void stop() throws InterruptedException {
        rig.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {":", "$ORIGIN"})
    void cacheThatNoSearchPathCanNameIsRefusedWithTheCause(String special) {
        rig.configure("cache", rig.root.resolve("my" + special).toString());
        Fixture.build("answer.c", rig.dropIn("demo"), "-DANSWER=1");

        assertThat(rig.firstCandidate("demo").failure.cause).contains("cannot hold the '" + special + "'");
    }

    @Test
    void fileNameInPlaceOfTheBackendsNameGetsTheName() {
        rig.installAnswer("demo", 1);

        assertThat(rig.runtime.status("berth_demo").suggestions).containsExactly("did you mean demo?");
    }

    @Test
    void nextCandidateServesUntilTheBetterOneIsMended() {
        Path needed = Fixture.build(
                "dependency.c", rig.root.resolve("libdependency.so"), "-DDEPENDENCY=1", "-Wl,-soname,libdependency.so");
        Fixture.build("dependent.c", lib.resolve("libfast.so"), "-DANSWER=10", needed.toString());
        Fixture.answering(2, lib.resolve("libslow.so"));
        Fixture.answering(3, lib.resolve("libslowest.so"));
        rig.declare("demo", Map.of("library", "fast, slow, slowest"));
        Answer demo = rig.provider("demo").bind(Answer.class);
        assertThat(demo.answer()).isEqualTo(2);
        assertThat(rig.settled("demo").candidates)
                .extracting(each -> each.verdict)
                .containsExactly(Verdict.UNLOADABLE, Verdict.SERVING, Verdict.OUTRANKED);
        assertThat(rig.warnings)
                .singleElement()
                .asString()
                .contains("needs libdependency.so", "falling back, serving " + lib.resolve("libslow.so"));

        rig.sh("mv libdependency.so prefix/lib");
        await("the mended one").until(() -> demo.answer() == 11);
        assertThat(rig.settled("demo").fallback).isFalse();
    }

    @Test
    void removingTheServingFileMovesOnToTheNextWithoutAGap() {
        rig.configure("grace", "50ms");
        Fixture.answering(2, lib.resolve("libdemo.so"));
        rig.declare("demo", Map.of("library", "better, demo"));
        Fixture.answering(1, lib.resolve("libbetter.so"));
        Answer demo = rig.provider("demo").bind(Answer.class);
        assertThat(demo.answer()).isEqualTo(1);
        rig.sh("rm prefix/lib/libbetter.so");
        await("the next").until(() -> demo.answer() == 2);
        assertThat(rig.events).doesNotContain("unregistered demo");
    }

    @Test
    void buildForThisProcessorIsPreferred() {
        List<String> levels = Machine.current().levels();
        Fixture.answering(1, rig.dropIn("demo"));
        Fixture.answering(2, lib.resolve("berth/glibc-hwcaps/x86-64-v2/libdemo.so"));
        Fixture.answering(9, lib.resolve("berth/glibc-hwcaps/x86-64-v9/libdemo.so"));
        assertThat(rig.provider("demo").bind(Answer.class).answer()).isEqualTo(levels.isEmpty() ? 1 : 2);
        String loader = rig.sh("$(ldd /bin/sh | grep -o '/[^ ]*/ld-[^ ]*' | tail -1) --help");
        assertThat(levels)
                .isEqualTo(loader.lines()
                        .filter(line -> line.matches(" *x86-64-v\\d \\(supported.*"))
                        .map(line -> line.strip().split(" ", 2)[0])
                        .toList());
    }

    @Test
    void searchTakesEachNameEverywhereHighestVersionFirstAndALinkChainOnce() {
        rig.sh(
                "cd prefix; mkdir lib64; touch lib/libx.so.2.0 lib/libx.so.10 lib/libx.so.10.bak lib/libxy.so lib64/libx.so liby.so; ln -s libx.so.2.0 lib/libx.so.2");
        assertThat(rig.runtime.find(List.of("y", "x"), List.of()).matches)
                .map(match -> rig.prefix.relativize(Path.of(match)).toString())
                .containsExactly("liby.so", "lib/libx.so.10", "lib/libx.so.2", "lib64/libx.so");
    }

    @Test
    void dropInsFollowTheStandardLayoutsAndThePatternsSetting() {
        rig.configure("patterns", "lib/sh/libsh{name}.so");
        Fixture.answering(1, lib.resolve("berth/libberth_one.so"));
        Fixture.answering(2, lib.resolve("sh/libshtwo.so"));
        assertThat(rig.provider("one").bind(Answer.class).answer()).isEqualTo(1);
        assertThat(rig.provider("two").bind(Answer.class).answer()).isEqualTo(2);
        assertThat(rig.runtime.status().backends).extracting(each -> each.name).containsExactly("one", "two");
    }

    @Test
    void statusTellsNotFoundFromUnloadableFromUnsuitable() {
        Fixture.answering(1, lib.resolve("libsolver.so.3"));
        rig.sh("echo text > prefix/lib/libtext.so");
        rig.declare("typo", Map.of("library", "slover"));
        rig.declare("text", Map.of());
        rig.declare("lacking", Map.of("library", "solver", "symbols", "answer, solve"));

        BackendDTO typo = rig.settled("typo");
        assertThat(typo.state).isEqualTo(BackendDTO.State.UNAVAILABLE);
        assertThat(typo.reason).startsWith("not found");
        assertThat(typo.searched).contains(lib.toString());
        assertThat(typo.suggestions).contains("did you mean " + lib.resolve("libsolver.so.3") + "?");
        assertThat(rig.settled("text").state).isEqualTo(BackendDTO.State.FAILED);
        assertThat(rig.firstCandidate("text").verdict).isEqualTo(Verdict.UNLOADABLE);
        assertThat(rig.firstCandidate("lacking").verdict).isEqualTo(Verdict.UNSUITABLE);
        assertThat(rig.settled("lacking").reason).contains("does not export solve,");
        assertThat(rig.settled("lacking").failures).isEqualTo(1);
        assertThatThrownBy(() -> rig.runtime.await("Lackin", Duration.ZERO))
                .isInstanceOf(BackendUnavailableException.class)
                .hasMessageContaining("did you mean lacking?");
    }

    @Test
    void linkToNothingIsPointedOut() {
        rig.sh("ln -s nowhere prefix/lib/berth/libdropped.so; ln -s nowhere prefix/lib/libdeclared.so");
        rig.declare("declared", Map.of());
        assertThat(rig.settled("dropped").suggestions.get(0)).endsWith("libdropped.so is a link to nothing: mend it");
        assertThat(rig.settled("declared").suggestions.get(0)).endsWith("libdeclared.so is a link to nothing: mend it");
    }

    @Test
    void misnamedDropInIsPointedOutAndIsFoundByASearch() {
        rig.sh("touch prefix/lib/berth/libdemo.so.1");
        assertThat(rig.settled("demo").suggestions.get(0))
                .endsWith("libdemo.so.1 is no drop-in: add a link to it named libdemo.so");
        assertThat(rig.runtime.find(List.of("demo"), List.of()).matches)
                .containsExactly(lib.resolve("berth/libdemo.so.1").toString());
    }

    @Test
    void invalidSettingsAtStartServeNothingUntilTheyAreCorrected() throws InterruptedException {
        try (Rig never = new Rig("grace", "soon")) {
            never.declare(
                    "demo",
                    Map.of(
                            "library",
                            Fixture.answering(1, never.root.resolve("libone.so"))
                                    .toString()));
            assertThat(never.settled("demo").reason).contains("grace is 'soon'", "nothing is served");
            assertThat(never.runtime.status().problems)
                    .singleElement()
                    .asString()
                    .contains("nothing is served");
            assertThat(never.events).isEmpty();
            never.configure("grace", "1s");
            assertThat(never.provider("demo").bind(Answer.class).answer()).isEqualTo(1);
        }
    }

    @Test
    void absenceIsReportedOnceUnlessItIsOptional() {
        rig.declare("needed", Map.of());
        rig.declare("spare", Map.of("optional", "yes"));
        rig.settled("needed");
        assertThat(rig.settled("spare").optional).isTrue();
        assertThat(rig.warnings).singleElement().asString().startsWith("needed: not found");
    }

    @Test
    void brokenDeclarationFileIsReportedOnceAndItsLastValidContentStays() {
        Fixture.answering(1, lib.resolve("libimpl.so"));
        rig.sh("echo 'library = impl' > prefix/lib/berth/demo.properties");
        Answer demo = rig.provider("demo").bind(Answer.class);

        rig.sh("printf '# mine\\nlibary = other\\n' > prefix/lib/berth/demo.properties");
        rig.settled("demo");
        assertThat(rig.settled("demo").state).isEqualTo(BackendDTO.State.ACTIVE);
        assertThat(demo.answer()).isEqualTo(1);
        assertThat(rig.warnings)
                .containsExactly(
                        lib.resolve("berth/demo.properties") + ":2: unknown key 'libary'; did you mean 'library'?");
    }

    @Test
    void dropInCannotSlipPastItsDeclaration() {
        rig.sh("echo 'sha256 = " + "0".repeat(63) + "' > prefix/lib/berth/demo.properties");
        Fixture.answering(1, rig.dropIn("demo"));
        assertThat(rig.settled("demo").reason).contains("waits for its declaration");
        rig.sh("echo 'sha256 = " + "0".repeat(64) + "' > prefix/lib/berth/demo.properties");
        assertThat(rig.settled("demo").reason).contains("has the SHA-256");
        assertThat(rig.events).isEmpty();
    }

    @Test
    void illegalNameIsReportedOnOneLine() {
        Fixture.answering(1, rig.dropIn("a b\nWARNING (x)"));
        rig.installAnswer("fine", 1);
        assertThat(rig.runtime.status("a)(b*").suggestions)
                .singleElement()
                .asString()
                .contains("is no backend name");
        assertThat(rig.warnings)
                .singleElement()
                .asString()
                .contains("is no backend name", "a b\\x0aWARNING")
                .doesNotContain("\n");
    }

    @Test
    void invalidSettingsAreRejectedAndTheLastValidOnesStay() {
        Answer demo = rig.installAnswer("demo", 1).bind(Answer.class);
        rig.configure("prefixes", "/nowhere", "grace", "soon");
        rig.settled("demo");
        assertThat(rig.runtime.status().rejectedSettings).contains("grace is 'soon'");
        assertThat(rig.runtime.status().prefixes).containsExactly(rig.prefix.toString());
        assertThat(rig.warnings).singleElement().asString().contains("grace is 'soon'");
        assertThat(demo.answer()).isEqualTo(1);
    }

    @Test
    void directoryInWhichAnyoneMayReplaceTheLibraryIsRefusedUntilMendedOrAllowed() {
        rig.sh("chmod o+w prefix/lib");
        Fixture.answering(1, rig.dropIn("demo"));
        assertThat(rig.settled("demo").reason).contains("anyone may replace what is in " + lib);
        rig.sh("chmod o-w prefix/lib");
        await("the mended directory").until(() -> rig.runtime.lookup("demo").isPresent());

        Fixture.answering(2, rig.root.resolve("open/libdemo.so"));
        rig.sh("chmod o+w open; ln -sf $PWD/open/libdemo.so prefix/lib/berth");
        assertThat(rig.settled("demo").reason).contains("anyone may replace what is in " + rig.root.resolve("open"));
        rig.configure("trust", "any");
        assertThat(rig.provider("demo").bind(Answer.class).answer()).isEqualTo(2);
    }

    @Test
    void pinnedNameFallsBackOnlyToPinnedContent() {
        Fixture.answering(1, rig.root.resolve("libchanged.so"));
        Fixture.answering(2, lib.resolve("libother.so"));
        rig.declare("demo", Map.of("library", rig.root + "/libchanged.so", "sha256", "0".repeat(64)));
        rig.sh("echo 'library = other' > prefix/lib/berth/demo.properties");
        assertThat(rig.settled("demo").reason).contains("has the SHA-256", "configuration demo pins this name");
        assertThat(rig.events).isEmpty();
        rig.sh("echo sha256 = $(sha256sum prefix/lib/libother.so | cut -c-64) >> prefix/lib/berth/demo.properties");
        assertThat(rig.provider("demo").bind(Answer.class).answer()).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "file://%s/a%%20b.zip",
                "FILE:%s/a b.zip",
                "file://localhost%s/a%%20b.zip",
                "jar:file:%s/a%%20b.zip!/x.tar"
            })
    void archiveThatAnyoneMayOverwriteIsRefusedAsAUrlToo(String url) {
        rig.sh("touch 'a b.zip'; chmod 666 'a b.zip'");
        rig.configure("sources", "url://" + url.formatted(rig.root));
        rig.settled("demo");
        assertThat(rig.runtime.status().problems)
                .singleElement()
                .asString()
                .contains("is not trusted: anyone may overwrite " + rig.root + "/a b.zip");
    }
}
