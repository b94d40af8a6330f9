package io.berth.impl;

import static io.berth.impl.Rig.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.BackendProvider;
import io.berth.api.Lease;
import io.berth.fixtures.Fixture;
import io.berth.fixtures.Rounds;
import io.berth.fixtures.Traffic;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Steps, and the fini function, on the real OpenBLAS and BLIS. */
class BlasPreparationIT {
    private static final int ROW_MAJOR = 101;
    private static final int NO_TRANSPOSE = 111;

    private interface Threads {
        int openblas_get_num_threads();

        void openblas_set_num_threads(int count);
    }

    private interface Dot {
        double cblas_ddot(int n, double[] x, int incx, double[] y, int incy);

        default double sample() {
            return cblas_ddot(3, new double[] {1, 2, 3}, 1, new double[] {4, 5, 6}, 1);
        }
    }

    private interface Gemm {
        void cblas_dgemm(
                int order,
                int ta,
                int tb,
                int m,
                int n,
                int k,
                double alpha,
                double[] a,
                int lda,
                double[] b,
                int ldb,
                double beta,
                double[] c,
                int ldc);
    }

    private final Rig rig = new Rig("settle", "0");

    @AfterEach
    void stop() throws InterruptedException {
        rig.close();
    }

    @Test
    void noCallInManySwapsSeesTheDefaultThreadCount() throws InterruptedException {
        Builds builds = new Builds(rig, "blas", Builds.OPENBLAS);
        BackendProvider provider = rig.provider("blas");
        Threads blas = provider.bind(Threads.class);
        int wanted = blas.openblas_get_num_threads() == 1 ? 2 : 1;
        provider.prepare(lease -> {
            Threads fresh = lease.bind(Threads.class);
            assertThat(fresh.openblas_get_num_threads()).isNotEqualTo(wanted);
            fresh.openblas_set_num_threads(wanted);
        });
        try (Traffic traffic = Traffic.start(
                2, () -> assertThat(blas.openblas_get_num_threads()).isEqualTo(wanted))) {
            for (int swap = 0; swap < Rounds.of(5, 50); swap++) {
                builds.swap();
            }
        }
    }

    @Test
    void buildThatAnswersWronglyIsRefusedByACheckingStep() throws InterruptedException {
        Builds.link(rig, "blas", Builds.OPENBLAS);
        BackendProvider provider = rig.provider("blas");
        Dot blas = provider.bind(Dot.class);
        provider.prepare(BlasPreparationIT::checkAnswer);
        try (Traffic traffic = Traffic.start(2, () -> assertThat(blas.sample()).isEqualTo(32))) {
            Fixture.compile("wrong.c", "double cblas_ddot(void) { return 31; }", rig.dropIn("blas"));
            assertThat(rig.settled("blas").reason).contains("refused by a step", "ddot gave 31.0");
            Builds.link(rig, "blas", Builds.BLIS);
            assertThat(rig.settled("blas").library).contains("blis");
        }
    }

    private static void checkAnswer(Lease lease) {
        double answer = lease.bind(Dot.class).sample();
        if (answer != 32) {
            throw new IllegalStateException("ddot gave " + answer);
        }
    }

    @Test
    void finiKeepsTheMemoryOfBlisFlatOverManySwaps() {
        rig.declare("heap", Map.of("library", "libc.so.6"));
        rig.declare(
                "blis",
                Map.of("fini", "bli_finalize", "library", rig.dropIn("blis").toString()));
        Builds builds = new Builds(rig, "blis", Builds.BLIS);
        Gemm blis = rig.provider("blis").bind(Gemm.class);
        multiplyAndSwap(builds, blis, 10);
        long before = allocatedBytes();
        multiplyAndSwap(builds, blis, Rounds.of(10, 100));
        // The JVM's compilers give their working memory back only after some seconds.
        long after = await("no more than 5 MB of growth")
                .pollInterval(Duration.ofMillis(200))
                .until(this::allocatedBytes, bytes -> bytes - before < 5_000_000);

        rig.declare("blis", Map.of("library", rig.dropIn("blis").toString()));
        rig.settled("blis");
        multiplyAndSwap(builds, blis, 10);
        assertThat(allocatedBytes() - after).as("the leak that fini prevents").isGreaterThan(50_000_000);
    }

    private void multiplyAndSwap(Builds builds, Gemm blis, int swaps) {
        int n = 300;
        double[] ones = new double[n * n];
        double[] product = new double[n * n];
        Arrays.fill(ones, 1);
        for (int swap = 0; swap < swaps; swap++) {
            blis.cblas_dgemm(
                    ROW_MAJOR, NO_TRANSPOSE, NO_TRANSPOSE, n, n, n, 1, ones, n, ones.clone(), n, 0, product, n);
            assertThat(product[swap]).isEqualTo(n);
            builds.swap();
        }
        rig.awaitAllRetired("blis");
    }

    /** Returns what malloc has handed out, which unlike the resident size leaves out the Java heap. */
    private long allocatedBytes() {
        System.gc();
        return rig.provider("heap").bind(Heap.class).mallinfo2().inUse();
    }

    private interface Heap {
        record Info(
                long arena,
                long ordblks,
                long smblks,
                long hblks,
                long hblkhd,
                long usmblks,
                long fsmblks,
                long uordblks,
                long fordblks,
                long keepcost) {
            long inUse() {
                return hblkhd + uordblks;
            }
        }

        Info mallinfo2();
    }
}
