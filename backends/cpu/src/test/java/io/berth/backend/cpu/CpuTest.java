package io.berth.backend.cpu;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.fixtures.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each build that the bundle carries, and not only the one that Berth would choose here. */
class CpuTest {
    private static final Path MODULE = Path.of(".");

    @BeforeAll
    static void buildTheChecker() {
        Shell.sh(MODULE, "make -f src/main/c/Makefile target/check_ops");
    }

    static List<String> builds() throws IOException {
        try (Stream<Path> files = Files.walk(Path.of("target/native"))) {
            List<String> builds =
                    files.filter(Files::isRegularFile).map(Path::toString).toList();
            assertThat(builds).hasSize(System.getProperty("os.arch").equals("amd64") ? 2 : 1);
            return builds;
        }
    }

    @ParameterizedTest
    @MethodSource("builds")
    void agreesWithPlainLoops(String library) throws IOException {
        boolean avx2 = library.contains("x86-64-v3");
        boolean runsHere = !avx2 || Files.readString(Path.of("/proc/cpuinfo")).contains(" avx2 ");

        assertThat(Shell.sh(MODULE, "target/check_ops " + library + " || [ $? = 3 ]"))
                .contains(runsHere ? "calls agree" : "needs AVX2")
                .contains(avx2 ? "AVX2" : "baseline");
    }

    @ParameterizedTest
    @MethodSource("builds")
    void exportsOneSymbolAndNeedsNoRecentGlibc(String library) {
        assertThat(Shell.sh(MODULE, "nm -D --defined-only --format=just-symbols " + library))
                .isEqualTo("berth_backend\n");
        assertThat(Pattern.compile("GLIBC_2\\.(\\d+)")
                        .matcher(Shell.sh(MODULE, "nm -D " + library))
                        .results()
                        .map(version -> Integer.parseInt(version.group(1))))
                .isNotEmpty()
                .allMatch(minor -> minor <= 17);
    }
}
