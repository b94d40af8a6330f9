package io.berth.impl;

import static io.berth.impl.Rig.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.fixtures.Fixture;
import io.berth.fixtures.Rounds;
import io.berth.fixtures.Traffic;
import io.berth.impl.Rig.Answer;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Many swaps neither crash the process nor make it grow. */
class EnduranceIT {
    private interface Cblas {
        double cblas_ddot(int n, double[] x, int incx, double[] y, int incy);
    }

    private final Rig rig = new Rig("settle", "0");

    @AfterEach
    void stop() throws InterruptedException {
        rig.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"-DTHREAD", "-DKEY", "-fopenmp"})
    void libraryThatLingersSurvivesManySwaps(String flag) throws Exception {
        Builds builds =
                new Builds(rig, "demo", Fixture.build("lingering.c", rig.root.resolve("demo"), "-DANSWER=1", flag));
        Answer demo = rig.provider("demo").bind(Answer.class);
        ExecutorService caller = Executors.newSingleThreadExecutor();
        int swaps = Rounds.of(5, 50);
        for (int swap = 0; swap < swaps; swap++) {
            assertThat(caller.submit(demo::answer).get(60, TimeUnit.SECONDS)).isEqualTo(1);
            builds.swap();
        }
        rig.awaitAllRetired("demo");
        // Its exit runs the key destructors of every generation.
        caller.shutdown();
        assertThat(caller.awaitTermination(60, TimeUnit.SECONDS)).isTrue();
        assertThat(rig.settled("demo").retiredStillMapped).isEqualTo(swaps);
        assertThat(demo.answer()).isEqualTo(1);
    }

    @Test
    void manySwapsOfAPlainLibraryLeaveNothingBehind() throws InterruptedException {
        Builds builds = new Builds(rig, "demo", Fixture.answering(1, rig.root.resolve("demo")));
        Answer demo = rig.provider("demo").bind(Answer.class);
        staysFlat(
                "demo",
                builds,
                Rounds.of(50, 1000),
                () -> assertThat(demo.answer()).isEqualTo(1));
    }

    @Test
    void manySwapsOfOpenBlasLeaveNothingBehind() throws InterruptedException {
        Builds builds = new Builds(rig, "blas", Builds.OPENBLAS);
        Cblas blas = rig.provider("blas").bind(Cblas.class);
        staysFlat(
                "blas",
                builds,
                Rounds.of(10, 100),
                () -> assertThat(blas.cblas_ddot(2, new double[] {1, 2}, 1, new double[] {3, 4}, 1))
                        .isEqualTo(11));
    }

    private void staysFlat(String name, Builds builds, int swaps, Runnable call) throws InterruptedException {
        try (Traffic traffic = Traffic.start(2, call)) {
            builds.swap();
            builds.swap();
            rig.awaitAllRetired(name);
            Footprint before = Footprint.of(rig);
            for (int swap = 0; swap < swaps; swap++) {
                builds.swap();
            }
            rig.awaitAllRetired(name);
            assertThat(rig.settled(name).generations)
                    .extracting(each -> each.keptBecause)
                    .containsOnlyNulls();
            await("a footprint within " + before).until(() -> Footprint.of(rig), after -> after.isWithin(before));
        }
        assertThat(rig.sh("find cache -path '*/digests/*'").lines())
                .as("a note for each file, not for each swap")
                .hasSizeLessThan(8);
        assertThat(rig.settled(name).swaps).isEqualTo(swaps + 2);
        assertThat(rig.settled(name).retiredStillMapped).isZero();
    }
}
