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
}
