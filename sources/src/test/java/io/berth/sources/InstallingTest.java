package io.berth.sources;

import static io.berth.sources.Samples.archive;
import static io.berth.sources.Samples.await;
import static io.berth.sources.Samples.contents;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.berth.api.source.Installation;
import io.berth.api.source.Progress;
import io.berth.api.source.Progress.Step;
import io.berth.api.source.Source;
import io.berth.fixtures.Shell;
import io.berth.sources.support.Trees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class InstallingTest extends Workbench {
    @Test
    void nextVersionReplacesTheLast() throws Exception {
        install(archive(root, "acme-1", "echo 1 > lib/libx.so.1; ln -s libx.so.1 lib/libx.so; mkdir doc; touch doc/a"));
        Installation second = install(archive(root, "acme-2", "echo 2 > lib/libx.so.2; ln -s libx.so.2 lib/libx.so"));

        assertThat(contents(prefix)).isEqualTo(Map.of("lib/libx.so", "2", "lib/libx.so.2", "2"));
        assertThat(prefix.resolve("doc")).doesNotExist();
        assertThat(installer.installed(prefix)).containsExactly(second);
        assertThat(Trees.children(prefix.resolve(".berth/trees"))).hasSize(1);

        assertThat(installer.remove("acme", prefix)).isEqualTo(second);
        assertThat(prefix).isEmptyDirectory();
    }

    @Test
    void whatWasInTheWayComesBack() throws Exception {
        Shell.sh(Files.createDirectories(prefix), "mkdir lib; echo mine | tee lib/libx.so > lib/other");
        install(archive(root, "a", "echo a | tee lib/libx.so > LICENSE"));
        install(archive(root, "b", "echo b | tee lib/libx.so lib/libb.so > LICENSE"));
        install(archive(root, "c", "echo c > lib/libx.so"));

        installer.remove("b", prefix);
        assertThat(contents(prefix)).isEqualTo(Map.of("LICENSE", "a", "lib/libx.so", "c", "lib/other", "mine"));
        installer.remove("c", prefix);
        assertThat(contents(prefix)).containsEntry("lib/libx.so", "a");
        installer.remove("a", prefix);
        assertThat(contents(prefix)).isEqualTo(Map.of("lib/libx.so", "mine", "lib/other", "mine"));
        assertThat(prefix.resolve(".berth")).doesNotExist();
    }

    @Test
    void whatTheOwnerChangedOutlastsAnUpgradeAndARemoval() throws Exception {
        Shell.sh(Files.createDirectories(prefix), "mkdir lib; echo first > lib/libx.so");
        install(archive(root, "acme-1", "echo 1 | tee lib/libx.so edited > plain"));
        Shell.sh(prefix, "echo mine > edited; echo second > new; mv new lib/libx.so");

        List<String> kept = install(archive(root, "acme-2", "echo 2 | tee lib/libx.so > later"))
                .kept();
        assertThat(kept).hasSize(3).contains("edited", ".berth/displaced/lib/libx.so");
        assertThat(contents(prefix)).isEqualTo(Map.of("edited", "mine", "lib/libx.so", "2", "later", "2"));

        Shell.sh(prefix, "ln -sf edited later");
        assertThat(installer.remove("acme", prefix).kept()).containsExactly("later");
        assertThat(contents(prefix)).isEqualTo(Map.of("edited", "mine", "lib/libx.so", "second", "later", "mine"));
        assertThat(contents(prefix.resolve(".berth/kept")).values()).containsExactly("first");
    }

    @Test
    void lostIndexLosesNoDisplacedFile() throws Exception {
        Shell.sh(Files.createDirectories(prefix), "mkdir lib; echo mine > lib/libx.so");
        install(archive(root, "a", "echo a > lib/libx.so"));
        Files.delete(prefix.resolve(".berth/installed.properties"));

        assertThatThrownBy(() -> install(root.resolve("absent"))).hasMessageContaining("no such file");
        assertThat(contents(prefix.resolve(".berth/kept")).values()).containsExactly("mine");
    }

    @ParameterizedTest
    @ValueSource(strings = {"mkdir lib", "mkdir ../elsewhere; ln -s ../elsewhere lib"})
    void twoSpellingsOfAPlaceAreOneFile(String lib) throws Exception {
        Shell.sh(Files.createDirectories(prefix), lib + "; ln -s lib lib64");
        install(archive(root, "x-1", "mkdir lib64; echo 1 > lib64/libx.so"));
        install(archive(root, "x-2", "mkdir lib64; echo 2 > lib/libx.so; ln -s ../lib/libx.so lib64"));
        assertThat(prefix.resolve("lib/libx.so")).hasContent("2");
        assertThat(refusal(archive(root, "y", "mkdir lib64; echo 1 > lib/liby.so; echo 2 > lib64/liby.so")))
                .hasMessageContaining("which are one file");

        installer.remove("x", prefix);
        assertThat(prefix.resolve("lib64")).isEmptyDirectory();
    }

    @Test
    void ownersLinkLeadsThroughNoInstalledOne() throws Exception {
        Shell.sh(Files.createDirectories(prefix), "mkdir lib; ln -s lib lib64; ln -s lib/a current");
        install(archive(root, "a", "touch lib/liba.so; ln -s .. lib/a"));

        assertThat(refusal(archive(root, "b", "touch lib/libb.so; mkdir -p lib64/a; ln -s ../.. lib64/a/up")))
                .hasMessageContaining("has a directory 'lib64/a'");
        assertThat(refusal(archive(root, "c", "touch lib/libc.so; mkdir current; ln -s .. current/up")))
                .hasMessageContaining("has a directory 'current'");
        assertThat(refusal(archive(root, "d", "touch lib/libd.so; ln -s .. lib/d; mkdir -p lib64/d; touch lib64/d/x")))
                .hasMessageContaining("has a directory 'lib64/d'");
    }

    @Test
    void derivedNameReplacesNoOtherProject() throws Exception {
        install(archive(root, "main-1", "touch lib/libfoo.so"));
        Path other = archive(root, "main-2", "touch lib/libbar.so");

        assertThat(refusal(other)).hasMessageContaining("'main' is installed from src_file://");
        install("src_file://" + other + "#name=main");
        assertThat(contents(prefix)).containsOnlyKeys("lib/libbar.so");
    }

    @ParameterizedTest
    @CsvSource({"two, lib/berth/libone.so", "one, lib/libone.so", "two, bin/one"})
    void dependencyInCommonMakesNoOtherProjectAnUpgrade(String directory, String own) throws Exception {
        install(archive(
                Files.createDirectories(root.resolve("one")),
                "main",
                "mkdir bin lib/berth; touch lib/libz.so.1 " + own));
        Trees.delete(root.resolve("one"));
        Path other =
                archive(Files.createDirectories(root.resolve(directory)), "main", "touch lib/libz.so.1 lib/libtwo.so");

        assertThat(refusal(other)).hasMessageContainingAll("this one lacks its one", "#name=OTHER");
        install("src_file://" + other + "#name=two");
        assertThat(contents(prefix)).containsOnlyKeys(own, "lib/libtwo.so", "lib/libz.so.1");
    }

    @ParameterizedTest
    @CsvSource({"., tools-1.2, tools-1.10", "elsewhere, acme-1.2, acme-1.3", "., acme, acme"})
    void nextVersionMayDropALibrary(String directory, String first, String second) throws Exception {
        install(archive(root, first, "touch lib/libacme_rt.so lib/libold.so"));
        Trees.delete(root.resolve(first));
        install(archive(Files.createDirectories(root.resolve(directory)), second, "touch lib/libacme_rt.so"));

        assertThat(contents(prefix)).containsOnlyKeys("lib/libacme_rt.so");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "${CMAKE_BINARY_DIR}/deps)\ninstall(FILES ${CMAKE_BINARY_DIR}/deps/lib/libdep.so DESTINATION lib)",
                "${CMAKE_INSTALL_PREFIX})"
            })
    void externalProjectInstallsIntoTheBuildOrWithTheRest(String ending) throws Exception {
        Path dependency = Files.createDirectories(root.resolve("tree/dep"));
        Files.writeString(dependency.resolve("libdep.so"), "code");
        Files.writeString(dependency.resolve("CMakeLists.txt"), """
                cmake_minimum_required(VERSION 3.15)
                project(dep NONE)
                install(FILES libdep.so DESTINATION lib)
                """);
        Files.writeString(root.resolve("tree/CMakeLists.txt"), """
                cmake_minimum_required(VERSION 3.15)
                project(x NONE)
                include(ExternalProject)
                ExternalProject_Add(dep SOURCE_DIR ${CMAKE_SOURCE_DIR}/dep CMAKE_ARGS -DCMAKE_INSTALL_PREFIX=""" + ending + "\n");

        assertThat(install("src_dir://" + root.resolve("tree")).files()).containsExactly("lib/libdep.so");
        installer.remove("tree", prefix);
        assertThat(prefix).isEmptyDirectory();
    }

    @Test
    void copiesAPrefixWithoutItsRecords() throws Exception {
        install(archive(root, "a", "echo a > lib/libx.so.1; ln -s libx.so.1 lib/libx.so"));
        Path first = prefix;
        assertThat(refusal("install_prefix://" + root)).hasMessageContaining("choose a prefix outside it");
        prefix = root.resolve("copy");

        assertThat(install("install_prefix://" + first).files()).containsExactly("lib/libx.so", "lib/libx.so.1");
        Trees.delete(first);
        assertThat(contents(prefix)).isEqualTo(Map.of("lib/libx.so", "a", "lib/libx.so.1", "a"));
    }

    @Test
    void followsTheOwnersLinkToADirectoryButNoArchives() throws Exception {
        Shell.sh(Files.createDirectories(prefix), "mkdir ../elsewhere; ln -s ../elsewhere lib");
        install(archive(root, "a", "echo a > lib/libx.so; ln -s . here"));
        assertThat(root.resolve("elsewhere/libx.so")).hasContent("a");

        assertThat(refusal(archive(root, "b", "touch lib/libb.so; mkdir here; ln -s .. here/up")))
                .hasMessageContaining("has a directory 'here'");
    }

    @Test
    void fileDoesNotReplaceADirectory() throws IOException {
        Files.createDirectories(prefix.resolve("lib/libx.so"));

        assertThat(refusal(archive(root, "a", "touch lib/liba.so lib/libx.so")))
                .hasMessageContaining("has a file 'lib/libx.so'");
    }

    @Test
    void removalOfAnUnknownNameListsTheKnown() throws Exception {
        assertThatThrownBy(() -> installer.remove("x", prefix)).hasMessageContaining("nothing is");
        assertThat(installer.installed(prefix)).isEmpty();
        assertThat(prefix).doesNotExist();

        install(archive(root, "acme", "touch lib/libx.so"));
        assertThatThrownBy(() -> installer.remove("x", prefix)).hasMessageContaining("these are: acme");
    }

    @Test
    void readsFormatOneAndLeavesALaterOneAlone() throws Exception {
        Shell.sh(
                Files.createDirectories(prefix),
                "mkdir -p .berth/trees/t/lib lib; touch .berth/trees/t/lib/libx.so lib/libx.so");
        String formatOne = """
                format=1
                count=1
                1.name=acme
                1.source=src_file\\:///acme-1.tar.gz
                1.time=2026-01-02T03\\:04\\:05Z
                1.tree=t
                1.added.later=ignored
                """;
        Path index = prefix.resolve(".berth/installed.properties");
        Files.writeString(index, formatOne.replace("format=1", "format=2"));
        assertThatThrownBy(() -> installer.remove("acme", prefix)).hasMessageContaining("has format 2");
        Files.writeString(index, formatOne.replace("1.tree=t", "1.tree=../.."));
        assertThatThrownBy(() -> installer.remove("acme", prefix)).hasMessageContaining("is damaged");

        Files.writeString(index, formatOne);
        assertThat(installer.remove("acme", prefix))
                .isEqualTo(new Installation(
                        "acme",
                        "src_file:///acme-1.tar.gz",
                        Instant.parse("2026-01-02T03:04:05Z"),
                        List.of("lib/libx.so")));
        assertThat(prefix).isEmptyDirectory();
    }

    @Test
    void installsIntoOnePrefixTakeTurns() throws Exception {
        Path slow = archive(root, "slow", "echo slow > lib/libx.so");
        Path quick = archive(root, "quick", "echo quick > lib/libx.so");
        CountDownLatch go = new CountDownLatch(1);
        try (Site site = new Site()) {
            String source = Samples.download(site.put("/slow", Site.heldBy(go, Site.file(slow))), slow);
            FutureTask<Installation> first = new FutureTask<>(() -> install(source));
            new Thread(first).start();
            await("the download to begin").until(() -> !site.requests.isEmpty());

            installer.install(Source.parse("src_file://" + quick), prefix, each -> {
                if (each.equals(Progress.of(Step.WAITING))) {
                    go.countDown();
                }
            });
            first.get(Samples.LIMIT.toSeconds(), TimeUnit.SECONDS);
        }
        assertThat(installer.installed(prefix)).extracting(Installation::name).containsExactly("slow", "quick");
        assertThat(prefix.resolve("lib/libx.so")).hasContent("quick");
    }

    @Test
    void interruptLeavesTheOldState() throws Exception {
        install(archive(root, "acme-1", "echo 1 > lib/libx.so"));
        Source next = Source.parse("src_file://" + archive(root, "acme-2", "echo 2 > lib/libx.so"));

        assertThatThrownBy(() -> installer.install(
                        next, prefix, each -> Thread.currentThread().interrupt()))
                .isInstanceOf(InterruptedException.class);
        assertThat(contents(prefix)).isEqualTo(Map.of("lib/libx.so", "1"));
        assertThat(prefix.resolve(".berth/work")).doesNotExist();
    }

    @Test
    void otherNumberInADirectoryIsNoSignOfAnUpgrade() throws Exception {
        install(archive(Files.createDirectory(root.resolve("17")), "main-1.0", "touch lib/libone.so lib/libz.so.1"));
        Path other =
                archive(Files.createDirectory(root.resolve("42")), "main-2.3", "touch lib/libtwo.so lib/libz.so.1");

        assertThat(refusal(other)).hasMessageContaining("may be another project");
    }
}
