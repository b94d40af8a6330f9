package io.berth.tools.itest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.berth.embedded.Berth;
import io.berth.fixtures.Fixture;
import io.berth.fixtures.Shell;
import io.berth.fixtures.Traffic;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The file layouts that docs/fleets.md recommends. */
class FleetIT {
    interface Acme {
        int answer();
    }

    @TempDir
    Path directory;

    @BeforeEach
    void buildTwoReleases() {
        Fixture.answering(1, directory.resolve("releases/1/lib/libacme.so"));
        Fixture.answering(2, directory.resolve("releases/2/lib/libacme.so"));
    }

    @Test
    void flippedLinkRollsOutAndBack() throws InterruptedException {
        rollOutAndBack(
                Berth.builder().prefix(directory.resolve("current")).declare("acme", Map.of()),
                release -> Shell.sh(directory, "ln -s releases/" + release + " next && mv -T next current"));
    }

    @Test
    void configMapChoosesAmongReleases() throws InterruptedException {
        rollOutAndBack(Berth.builder().prefix(directory), release -> Shell.sh(directory, """
                mkdir -p lib/berth && cd lib/berth
                old=$(readlink ..data || true)
                new=$(mktemp -d ..XXXXXX)
                echo 'library = releases/%d/lib/libacme.so' > "$new/acme.properties"
                ln -s "$new" ..data_tmp && mv -T ..data_tmp ..data
                if [ -n "$old" ]; then rm -r "$old"; else ln -s ..data/acme.properties .; fi
                """.formatted(release)));
    }

    private void rollOutAndBack(Berth.Builder builder, IntConsumer switchTo) throws InterruptedException {
        switchTo.accept(1);
        try (Berth berth =
                builder.set("cache", directory.resolve("cache").toString()).start()) {
            Acme acme = berth.backend("acme").bind(Acme.class);
            assertThat(acme.answer()).isEqualTo(1);
            try (Traffic traffic =
                    Traffic.start(2, () -> assertThat(acme.answer()).isBetween(1, 2))) {
                for (int release : new int[] {2, 1}) {
                    switchTo.accept(release);
                    await().atMost(Duration.ofSeconds(60)).until(() -> acme.answer() == release);
                }
            }
        }
    }
}
