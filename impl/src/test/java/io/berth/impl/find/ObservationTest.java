package io.berth.impl.find;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ObservationTest {
    private static final Duration HOUR = Duration.ofHours(1);

    @TempDir
    Path root;

    /** On a thread of its own, since a scan leaves its glances there. */
    private static Observation inPassAskedFor(long asked, Observation before) {
        return CompletableFuture.supplyAsync(
                        () -> {
                            StampCache.beginScan(asked);
                            return before.again();
                        },
                        task -> new Thread(task).start())
                .join();
    }

    @Test
    void flippedLinkCountsFromWhenItIsSeen() throws IOException {
        Path link = Files.createSymbolicLink(root.resolve("link"), Files.createFile(root.resolve("one")));
        Path other = Files.createFile(root.resolve("two"));
        Observation before = Observation.of(link);
        Files.delete(link);
        Files.createSymbolicLink(link, other);
        long flipped = System.nanoTime();

        assertThat(inPassAskedFor(flipped - HOUR.toNanos(), before).stillSince())
                .isGreaterThanOrEqualTo(flipped);
    }

    @Test
    void changeCountsFromTheFilesOwnTimeAndNeverFromBeforeThePassWasAskedFor() throws IOException {
        Path file = root.resolve("file");
        Observation empty = Observation.of(Files.createFile(file));
        long beforeWriting = System.nanoTime();
        Files.writeString(file, "longer");
        long afterWriting = System.nanoTime();

        assertThat(inPassAskedFor(afterWriting, empty).stillSince()).isGreaterThanOrEqualTo(afterWriting);
        assertThat(inPassAskedFor(beforeWriting - HOUR.toNanos(), empty).stillSince())
                .isGreaterThan(beforeWriting - HOUR.toNanos() / 2);
    }
}
