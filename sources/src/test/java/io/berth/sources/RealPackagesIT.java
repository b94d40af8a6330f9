package io.berth.sources;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.dto.DependencyDTO;
import io.berth.fixtures.Shell;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Packages that were not made for Berth serve as they are. */
class RealPackagesIT extends Workbench {
    public interface Cblas {
        double cblas_ddot(int n, double[] x, int incx, double[] y, int incy);

        String openblas_get_config();
    }

    public interface Png {
        int png_access_version_number();

        int png_sig_cmp(byte[] signature, long start, long count);
    }

    @Test
    void mavenJarOfNatives() throws Exception {
        try (Site site = new Site();
                LiveRuntime runtime =
                        new LiveRuntime(root, installer, site.publish(Path.of(System.getProperty("openblas.jar"))))) {
            runtime.declare("blas", "library = openblas");

            Cblas blas = runtime.provider("blas").bind(Cblas.class);

            assertThat(blas.cblas_ddot(3, new double[] {1, 2, 3}, 1, new double[] {4, 5, 6}, 1))
                    .isEqualTo(32);
            assertThat(blas.openblas_get_config()).startsWith("OpenBLAS 0.3.28");
            assertThat(dependency(runtime, "blas", "libgfortran.so.5")).startsWith(root.resolve("cache/sources"));
        }
    }

    @Test
    @Tag("long")
    void condaEnvironment() throws Exception {
        Path environment = condaForge("libpng");
        try (LiveRuntime runtime = new LiveRuntime(root, installer, "install_prefix://" + environment)) {
            runtime.declare("png", "library = png16");

            Png png = runtime.provider("png").bind(Png.class);

            assertThat(png.png_access_version_number()).isGreaterThanOrEqualTo(10600);
            assertThat(png.png_sig_cmp(new byte[] {(byte) 0x89, 'P', 'N', 'G'}, 0, 4))
                    .isZero();
            assertThat(Path.of(runtime.settled("png").library)).startsWith(environment);
            assertThat(dependency(runtime, "png", "libz.so.1")).startsWith(environment);
        }
    }

    private static Path dependency(LiveRuntime runtime, String backend, String name) throws InterruptedException {
        List<DependencyDTO> all = runtime.settled(backend).candidates.get(0).dependencies;
        return Path.of(
                all.stream().filter(each -> each.name.equals(name)).findFirst().orElseThrow().path);
    }

    /** Keeps the environment beside the build's JDKs, for the next run. */
    private Path condaForge(String name) throws Exception {
        Path environment = Path.of(
                System.getenv().getOrDefault("XDG_CACHE_HOME", System.getProperty("user.home") + "/.cache"),
                "berth-build",
                "conda-" + name);
        Path complete = environment.resolve(".complete");
        if (!Files.exists(complete)) {
            Shell.run(
                    root,
                    List.of(
                            "micromamba",
                            "create",
                            "-qy",
                            "-p",
                            environment.toString(),
                            "--override-channels",
                            "-c",
                            "conda-forge",
                            name));
            Files.createFile(complete);
        }
        return environment;
    }
}
