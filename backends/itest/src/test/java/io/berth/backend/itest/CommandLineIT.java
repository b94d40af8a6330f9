package io.berth.backend.itest;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.fixtures.Installed;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CommandLineIT {
    @TempDir
    Path directory;

    @ParameterizedTest
    @EnumSource(names = {"TENSORFLOW_2_18", "TENSORFLOW_2_19"})
    @Tag("long")
    void tensorFlowMultipliesWithNoEnvironmentVariable(Installed version) {
        String product = new Site(directory)
                .run(
                        List.of(),
                        "call",
                        "tensorflow",
                        "MatMul",
                        "[[1.0,2.0],[3.0,4.0]]",
                        "[[5.0,6.0],[7.0,8.0]]",
                        "--prefix",
                        version.prefix().toString());

        assertThat(product).isEqualTo("[[19,22],[43,50]]");
    }

    @Test
    void tvmIsFoundByItsOwnVariable() {
        String sorted = new Site(directory)
                .run(
                        List.of("TVM_LIBRARY_PATH="
                                + Installed.TVM_0_18.library().getParent()),
                        "call",
                        "tvm",
                        "tvm.contrib.sort.sort",
                        "[3.0,1.0,2.0]",
                        "[0.0,0.0,0.0]",
                        "0",
                        "true");

        assertThat(sorted).isEqualTo("[[1,2,3]]");
    }
}
