package io.berth.backend.opencl;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.fixtures.Shell;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The library that the bundle carries, on PoCL. */
class OpenClTest {
    private static final Path MODULE = Path.of(".");
    private static final String CHECK = " target/check_ops target/native/*/libberth_opencl.so";

    @BeforeAll
    static void buildTheChecker() {
        Shell.sh(MODULE, "make -f src/main/c/Makefile target/check_ops");
    }

    @Test
    void agreesWithPlainLoops() {
        assertThat(Shell.sh(MODULE, "OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd" + CHECK))
                .startsWith("opencl, score 5, ")
                .endsWith("calls agree\n");
    }

    @Test
    void saysWhatToInstallWhereThereIsNoPlatform(@TempDir Path vendors) {
        assertThat(Shell.sh(MODULE, "OCL_ICD_VENDORS='" + vendors + "'" + CHECK + " || [ $? = 3 ]"))
                .startsWith("unavailable: there is no OpenCL platform; install")
                .contains("pocl-opencl-icd");
    }

    @Test
    void saysWhyADeviceCannotBeUsed() {
        String smallGroups = "OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd POCL_MAX_WORK_GROUP_SIZE=64";

        assertThat(Shell.sh(MODULE, smallGroups + CHECK + " || [ $? = 3 ]"))
                .startsWith("unavailable: no OpenCL device can be used: ")
                .contains("work groups too small");
    }
}
