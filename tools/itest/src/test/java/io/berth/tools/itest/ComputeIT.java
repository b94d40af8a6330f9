package io.berth.tools.itest;

import static org.assertj.core.api.Assertions.assertThat;

import aQute.bnd.osgi.Builder;
import io.berth.tools.itest.multiplier.Multiplier;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The backends that the executable jar carries. */
class ComputeIT {
    private static final Path POCL = Path.of("/etc/OpenCL/vendors/pocl.icd");

    private Account user;

    @BeforeEach
    void makeAccount(@TempDir Path home) throws IOException {
        user = new Account(home);
        user.environment.put("CUDA_VISIBLE_DEVICES", "");
        user.environment.put("OCL_ICD_VENDORS", POCL.toString());
    }

    @ParameterizedTest
    @ValueSource(strings = {"cpu", "opencl"})
    @Tag("long")
    void multipliesAndConforms(String backend) {
        assertThat(user.berth("call", backend, "matmul", "[[1,2],[3,4]]", "[[5,6],[7,8]]")
                        .quietOutput()
                        .replace(".0", ""))
                .isEqualTo("[[19,22],[43,50]]\n");
        assertThat(user.berth("verify", backend).output()).contains("matmul");
    }

    @Test
    void consumerUnderLoadMovesToOpenClWhenItsDriverIsInstalled() throws Exception {
        Path vendors = Files.createDirectory(user.home.resolve("vendors"));
        user.environment.put("OCL_ICD_VENDORS", vendors.toString());
        Path declarations = Files.createDirectories(user.home.resolve(".local/lib/berth"));
        Files.writeString(declarations.resolve("compute.properties"), "backends = cuda, opencl, cpu\n");

        try (Program berth = user.startBerth("run", "--no-shell", "--bundle", multiplier())) {
            berth.awaitOut("multiplier: on cpu");
            berth.awaitOut("there is no OpenCL platform");
            Files.copy(POCL, vendors.resolve("pocl.icd"));
            berth.awaitOut("multiplier: on opencl");

            assertThat(berth.signal("TERM").quietOutput()).contains("multiplier: 0 failed or wrong");
        }
    }

    private Path multiplier() throws Exception {
        Path jar = user.home.resolve("multiplier.jar");
        try (Builder bnd = new Builder()) {
            bnd.addClasspath(new File(Multiplier.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI()));
            bnd.setPrivatePackage(Multiplier.class.getPackageName());
            bnd.setBundleActivator(Multiplier.class.getName());
            bnd.setBundleSymbolicName("multiplier");
            bnd.build().write(jar.toFile());
        }
        return jar;
    }
}
