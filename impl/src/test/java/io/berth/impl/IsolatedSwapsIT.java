package io.berth.impl;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.fixtures.Fixture;
import io.berth.fixtures.Rounds;
import io.berth.fixtures.Traffic;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Libraries that cannot be swapped for long in one process. */
class IsolatedSwapsIT {
    private static final int SWAPS = Rounds.of(6, 100);

    @AutoClose
    private final Rig rig = new Rig("settle", "1ms");

    @Test
    void libraryWithInitialExecTlsIsSwappedAgainAndAgain() throws InterruptedException {
        for (int version = 1; version <= 2; version++) {
            Fixture.build("faulty.c", library(version), "-DSTATIC_TLS", "-DANSWER=" + version);
        }
        swapUnderLoad(1, 2);
    }

    @Test
    void libraryThatOpensItsSiblingIsSwappedAgainAndAgainWithIt() throws InterruptedException {
        for (int version = 1; version <= 2; version++) {
            Fixture.build("opener.c", library(version), "-DANSWER=" + version);
            Fixture.answering(
                    version, library(version).resolveSibling("../libkernels.so").normalize());
        }
        swapUnderLoad(1001, 2002);
    }

    private Path library(int version) {
        return rig.root.resolve("v" + version + "/lib/sub/libdemo.so");
    }

    private void swapUnderLoad(Integer... answers) throws InterruptedException {
        rig.declare("demo", Map.of("isolation", "process"));
        Builds.link(rig, "demo", library(1));
        Rig.Answer demo = rig.provider("demo").bind(Rig.Answer.class);
        try (Traffic traffic = Traffic.start(1, () -> assertThat(demo.answer()).isIn((Object[]) answers))) {
            for (int swap = 1; swap <= SWAPS; swap++) {
                Builds.link(rig, "demo", library(1 + swap % 2));
                assertThat(rig.settled("demo").generation).isEqualTo(swap + 1);
                assertThat(demo.answer()).isEqualTo(answers[swap % 2]);
            }
        }
        Rig.await("the old processes to end")
                .until(() -> ProcessHandle.current().descendants().count() == 1);
    }
}
