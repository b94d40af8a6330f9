package io.berth.tools.itest;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.fixtures.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a backend's author is given: the header, its packages, the example and the guide. */
class AuthoringIT {
    private static final String VERSION = System.getProperty("berth.version");

    @TempDir
    Path home;

    @Test
    void guideLeadsFromTheArchiveToAWorkingBackend() throws IOException {
        Account user = new Account(home);
        user.run("tar", "xzf", Account.CHECKOUT.resolve("bnd/target/berth-" + VERSION + "-bin.tar.gz"))
                .output();
        user.environment.put("BERTH_HOME", home.resolve("berth-" + VERSION).toString());
        String commands = Pattern.compile("(?s)```sh\n(.*?)```")
                .matcher(Files.readString(Account.CHECKOUT.resolve("docs/authoring.md")))
                .results()
                .map(block -> block.group(1))
                .collect(Collectors.joining());

        assertThat(user.run("sh", "-ec", commands).output().replace(".0", ""))
                .containsSubsequence("[3,6,9]\n", "[2,4,6]\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"cc -x c -std=c11", "c++ -x c++ -std=c++11"})
    void headerIsStrictAndLaidOutAsDlpack(String compiler) throws IOException {
        Files.writeString(home.resolve("layout"), """
                #include <berth.h>
                #include <assert.h>
                #include <dlpack/dlpack.h>
                #define SIZE(ours, theirs) static_assert(sizeof(ours) == sizeof(theirs), #ours)
                #define FIELD(ours, theirs, name) SIZE(((ours *) 0)->name, ((theirs *) 0)->name); \\
                    static_assert(offsetof(ours, name) == offsetof(theirs, name), #name)
                #define NUMBER(ours, theirs) static_assert((int) ours == (int) theirs, #ours)
                SIZE(BerthTensor, DLTensor);
                FIELD(BerthTensor, DLTensor, data);
                FIELD(BerthTensor, DLTensor, device);
                FIELD(BerthTensor, DLTensor, device.device_type);
                FIELD(BerthTensor, DLTensor, device.device_id);
                FIELD(BerthTensor, DLTensor, ndim);
                FIELD(BerthTensor, DLTensor, dtype);
                FIELD(BerthTensor, DLTensor, dtype.code);
                FIELD(BerthTensor, DLTensor, dtype.bits);
                FIELD(BerthTensor, DLTensor, dtype.lanes);
                FIELD(BerthTensor, DLTensor, shape);
                FIELD(BerthTensor, DLTensor, strides);
                FIELD(BerthTensor, DLTensor, byte_offset);
                NUMBER(BERTH_DEVICE_CPU, kDLCPU);
                NUMBER(BERTH_DEVICE_CUDA, kDLCUDA);
                NUMBER(BERTH_DEVICE_OPENCL, kDLOpenCL);
                NUMBER(BERTH_DEVICE_OTHER, kDLExtDev);
                NUMBER(BERTH_CODE_INT, kDLInt);
                NUMBER(BERTH_CODE_UINT, kDLUInt);
                NUMBER(BERTH_CODE_FLOAT, kDLFloat);
                NUMBER(BERTH_CODE_BFLOAT, kDLBfloat);
                NUMBER(BERTH_CODE_COMPLEX, kDLComplex);
                int main(void) { return printf("%d.%d\\n", BERTH_ABI_MAJOR, BERTH_ABI_MINOR) < 0; }
                """);
        Path prefix = Account.CHECKOUT.resolve("api/src/main");
        String pkgConfig = "PKG_CONFIG_PATH='" + prefix + "/share/pkgconfig' pkg-config berth ";

        String abi = Shell.sh(
                home,
                compiler + " -pedantic -Wall -Wextra -Wconversion -Werror -I'" + prefix + "/include' layout; ./a.out");

        assertThat(Shell.sh(home, pkgConfig + "--modversion")).isEqualTo(abi);
        assertThat(prefix.resolve("share/cmake/Berth/BerthConfigVersion.cmake"))
                .content()
                .contains("set(PACKAGE_VERSION " + abi.strip() + ")");
    }
}
