package io.berth.tools.itest;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.fixtures.Blas;
import io.berth.fixtures.Fixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The checks that the bundled {@code blas} comes with. */
class BlasChecksIT {
    /** Its dot product is right for any length that a program of either integer size would pass. */
    private static final String WIDE = """
            #include <stdint.h>
            double cblas_ddot(int64_t n, const double *x, int64_t incx, const double *y, int64_t incy) {
                double sum = 0;
                for (int64_t i = 0; i < n; i++) sum += x[i * incx] * y[i * incy];
                return sum;
            }
            void cblas_dgemv(void) {}
            void cblas_dgemm(void) {}
            """;

    @ParameterizedTest
    @EnumSource(Blas.class)
    void debiansBuildsPass(Blas blas, @TempDir Path home) throws IOException {
        Path library = Files.createDirectories(home.resolve("prefix/lib")).resolve("libblas.so.3");
        Files.createSymbolicLink(library, blas.library());

        assertThat(new Account(home)
                        .berth("why", "blas", "--prefix", home.resolve("prefix"))
                        .quietOutput())
                .startsWith("blas: active, serving " + blas.library().toRealPath() + " as generation 1, version ");
    }

    @ParameterizedTest
    @ValueSource(strings = {"other.txt", "blas.properties"})
    void buildWith64BitIntegersGivesWayToTheSystems(String file, @TempDir Path home) throws IOException {
        Fixture.compile("wide.c", WIDE, home.resolve("prefix/lib/berth/libblas.so"));
        Files.writeString(home.resolve("prefix/lib/berth").resolve(file), "swap = manual");

        assertThat(new Account(home)
                        .berth("why", "blas", "--prefix", home.resolve("prefix"))
                        .out())
                .startsWith("blas: active")
                .contains("fails check.32-bit-integers: gave 0, expected 32");
    }
}
