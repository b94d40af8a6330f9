package io.berth.sources;

import static io.berth.sources.Samples.archive;
import static io.berth.sources.Samples.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.source.Source;
import io.berth.api.source.Subscription;
import io.berth.api.source.Subscription.State;
import io.berth.fixtures.Shell;
import io.berth.sources.support.Trees;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CachingTest extends Workbench {
    @Test
    void secondStartNeedsNoServer() throws IOException {
        String source;
        try (Site site = new Site()) {
            source = site.publish(archive(root, "acme", "echo 1 > lib/libx.so"));
            assertThat(once(source).failure()).isNull();
        }

        State offline = once(source);
        assertThat(offline.failure()).isNull();
        assertThat(offline.prefix().resolve("lib/libx.so")).hasContent("1");
    }

    @Test
    void twoSubscribersDownloadOnceAndAgainIfTheCacheIsEmptied() throws IOException {
        try (Site site = new Site()) {
            String source = site.publish(archive(root, "acme", "echo 1 > lib/libx.so"));
            Subscription one = subscribe(source);
            State state = once(source);
            assertThat(rested(one)).isEqualTo(state);
            assertThat(site.requests).hasSize(1);

            Files.move(root.resolve("cache"), root.resolve("emptied"));
            await("a second download").until(() -> Files.exists(state.prefix().resolve("lib/libx.so")));
            assertThat(site.requests).hasSize(2);
        }
    }

    @Test
    void replacedArchiveIsUnpackedAgainAndABrokenOneLeavesTheLast() throws IOException {
        Path file = archive(root, "acme", "echo 1 > lib/libx.so");
        Subscription subscription = subscribe("src_file://" + file);
        Path library = rested(subscription).prefix().resolve("lib/libx.so");

        Files.writeString(file, "broken");
        await("the failure").until(() -> subscription.state().failure() != null);
        assertThat(rested(subscription).prefix().resolve("lib/libx.so")).isEqualTo(library);
        assertThat(library).hasContent("1");

        archive(root, "acme", "echo 2 > lib/libx.so");
        subscription.look();
        assertThat(rested(subscription).failure()).isNull();
        assertThat(library).hasContent("2");
    }

    @Test
    void retryFetchesAgainWhatNoChecksumPins() throws IOException {
        Path file = archive(root, "acme", "echo 1 > lib/libx.so");
        Subscription loose = subscribe("url://" + file.toUri());
        Subscription pinned = subscribe(Samples.download(file.toUri().toString(), file));
        rested(loose);
        rested(pinned);
        archive(root, "acme", "echo 2 > lib/libx.so");

        loose.retry();
        pinned.retry();

        assertThat(rested(loose).prefix().resolve("lib/libx.so")).hasContent("2");
        assertThat(rested(pinned).failure()).isNull();
        assertThat(rested(pinned).prefix().resolve("lib/libx.so")).hasContent("1");

        Files.delete(file);
        loose.retry();
        assertThat(rested(loose).failure()).isNotNull();
        assertThat(rested(loose).prefix().resolve("lib/libx.so")).hasContent("2");
    }

    @Test
    void entryThatHasLostAFileIsMadeAgain() throws IOException {
        Subscription subscription = subscribe("src_file://" + archive(root, "acme", "echo 1 > lib/libx.so"));
        Path library = rested(subscription).prefix().resolve("lib/libx.so");
        Files.delete(library);

        subscription.retry();
        assertThat(rested(subscription).failure()).isNull();
        assertThat(library).hasContent("1");
    }

    @Test
    void treeThatItsBuildWritesToComesToRestAndIsStillFollowed() throws IOException {
        Path tree = Files.createDirectory(root.resolve("tree"));
        Files.writeString(tree.resolve("CMakeLists.txt"), """
                cmake_minimum_required(VERSION 3.15)
                project(x NONE)
                file(APPEND ${CMAKE_SOURCE_DIR}/version.h x)
                install(FILES libx.so DESTINATION lib)
                """);
        Files.writeString(tree.resolve("version.h"), "");
        Files.writeString(tree.resolve("libx.so"), "1");
        Subscription subscription = subscribe("src_dir://" + tree);
        assertThat(rested(subscription).failure()).isNull();

        Files.writeString(tree.resolve("libx.so"), "2");
        subscription.look();
        assertThat(rested(subscription).prefix().resolve("lib/libx.so")).hasContent("2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Unix Makefiles", "Ninja"})
    void headerOutsideTheTreeIsFollowedWhateverItsTime(String generator) throws IOException {
        Path header = Files.createDirectory(root.resolve("other headers")).resolve("value.h");
        Path tree = Samples.project(root.resolve("tree"), 0);
        Files.writeString(header, "#define VALUE \"first value\"\n");
        Files.writeString(tree.resolve("answer.c"), "#include \"" + header + "\"\nconst char *text = VALUE;\n");
        Subscription subscription = subscribe("src_dir://" + tree + "#cmake.CMAKE_GENERATOR=" + generator);
        assertThat(library(rested(subscription))).contains("first value");

        Path next = Files.writeString(root.resolve("next"), "#define VALUE \"other value\"\n");
        Files.setLastModifiedTime(next, FileTime.from(Instant.now().minus(Duration.ofDays(1))));
        Files.move(next, header, StandardCopyOption.ATOMIC_MOVE);
        subscription.look();

        assertThat(library(rested(subscription))).contains("other value");
    }

    @Test
    void nextStartBuildsAgainOnlyIfTheCompilerHasChanged() throws IOException {
        Shell.sh(root, "printf '#!/bin/sh\\nexec cc -Danswer=first_name \"$@\"\\n' > compiler; chmod +x compiler");
        String source = "src_dir://" + Samples.project(root.resolve("tree"), 1) + "#cmake.CMAKE_C_COMPILER="
                + root.resolve("compiler");
        Path cached = once(source).prefix();
        Path index = cached.resolve(".berth/installed.properties");
        String built = Files.readString(index);
        assertThat(library(once(source))).contains("first_name");
        assertThat(index).hasContent(built);

        Shell.sh(root, "sed -i s/first_name/other_name/ compiler");
        assertThat(library(once(source))).contains("other_name");

        Files.delete(root.resolve("compiler"));
        assertThat(library(once(source))).contains("other_name");
    }

    private static String library(State state) throws IOException {
        assertThat(state.failure()).isNull();
        return Files.readString(state.prefix().resolve(Samples.DROP_IN), StandardCharsets.ISO_8859_1);
    }

    @Test
    void keepsEightUnusedEntriesAndAllThatAreInUse() throws IOException {
        Path file = archive(root, "acme", "touch lib/libx.so");
        List<Path> entries = new ArrayList<>();
        for (int i = 0; i < 12; i++) {
            entries.add(once("src_file://" + file + "#cmake.N=" + i).prefix().getParent());
        }
        assertThat(Trees.children(root.resolve("cache/1"))).hasSize(12);
        for (int i = 1; i < 12; i++) {
            Files.setLastModifiedTime(
                    entries.get(i).resolve("used"), FileTime.from(Instant.now().minus(Duration.ofHours(i))));
        }

        Path latest = once("src_file://" + file).prefix().getParent();

        assertThat(Trees.children(root.resolve("cache/1")))
                .hasSize(10)
                .containsAll(entries.subList(0, 9))
                .contains(latest);
    }

    private Subscription subscribe(String source) {
        return installer.subscribe(Source.parse(source), root.resolve("cache"), () -> {});
    }

    private State once(String source) {
        try (Subscription subscription = subscribe(source)) {
            return rested(subscription);
        }
    }

    private static State rested(Subscription subscription) {
        return await("the work to end").until(subscription::state, state -> state.work() == null);
    }
}
