package io.berth.itest;

import static io.berth.itest.rig.Waiting.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.BackendRuntime;
import io.berth.api.dto.BackendDTO;
import io.berth.fixtures.Blas;
import io.berth.fixtures.Rounds;
import io.berth.fixtures.Traffic;
import io.berth.itest.bundles.BlasConsumer;
import io.berth.itest.rig.BundleJar;
import io.berth.itest.rig.InFramework;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.Test;

/** The main job, with Debian's three builds of BLAS. */
public class BlasSwapIT extends InFramework {
    private static final int SWAPS = Rounds.of(9, 100);
    private static final int THREADS = 4;
    private static final int SIZE = 48;
    private static final long PAUSE_NANOS = 1_000_000;

    /** Small whole numbers, whose products are exact in any order of summing. */
    private final double[] a =
            new Random(1).ints(SIZE * SIZE, -9, 10).asDoubleStream().toArray();

    private final double[] b =
            new Random(2).ints(SIZE * SIZE, -9, 10).asDoubleStream().toArray();

    @Test
    public void threeLibrariesReplaceOneAnotherUnderLoad() throws Exception {
        Blas[] builds = Blas.values();
        Path library = prefix.resolve("lib/libblas.so.3");
        Path sibling = Blas.OPENBLAS.library().resolveSibling("libopenblas.so.0");
        install(sibling, library.resolveSibling(sibling.getFileName()));
        install(builds[0].library(), library);
        // A path, so that the system's BLAS is no candidate.
        configurations().setBackend("blas", Map.of("library", "lib/libblas.so.3"));
        start(BundleJar.of(BlasConsumer.class));
        @SuppressWarnings("unchecked")
        BinaryOperator<double[]> multiplier = service(BinaryOperator.class);
        Supplier<?> running = service(Supplier.class);
        assertThat(running.get()).isEqualTo(builds[0].name());

        double[] expected = product();
        AtomicLong calls = new AtomicLong();
        try (Traffic traffic = Traffic.start(THREADS, () -> {
            // Four threads at full speed would starve the swaps on a small machine.
            LockSupport.parkNanos(PAUSE_NANOS);
            calls.incrementAndGet();
            double[] result = multiplier.apply(a, b);
            // Unlike Arrays.equals, this takes -0.0 for 0.0.
            assertThat(IntStream.range(0, expected.length)
                            .filter(i -> result[i] != expected[i])
                            .findFirst())
                    .as("a wrong element")
                    .isEmpty();
        })) {
            for (int swap = 1; swap <= SWAPS; swap++) {
                Blas next = builds[swap % builds.length];
                install(next.library(), library);
                await("swap " + swap)
                        .untilAsserted(() -> assertThat(running.get()).isEqualTo(next.name()));
                long before = calls.get();
                await("calls into " + next).until(() -> calls.get() > before + 2 * THREADS);
            }
        }

        settle();
        BackendDTO status = service(BackendRuntime.class).status("blas");
        assertThat(status.swaps).isEqualTo(SWAPS);
        assertThat(status.failures).isZero();
        assertThat(unregistered).isEmpty();
        assertThat(journal).containsExactly("activated");
        System.out.println(calls + " calls; " + status.retiredStillMapped + " retired generations still mapped");
    }

    private double[] product() {
        double[] c = new double[SIZE * SIZE];
        for (int row = 0; row < SIZE; row++) {
            for (int column = 0; column < SIZE; column++) {
                for (int k = 0; k < SIZE; k++) {
                    c[row * SIZE + column] += a[row * SIZE + k] * b[k * SIZE + column];
                }
            }
        }
        return c;
    }
}
