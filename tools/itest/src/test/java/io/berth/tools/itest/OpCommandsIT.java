package io.berth.tools.itest;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.fixtures.Shell;
import io.berth.tools.itest.Program.Ending;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The front ends of the commands for ops and sources. */
class OpCommandsIT {
    @TempDir
    static Path home;

    private static Account user;

    @BeforeAll
    static void makeAccount() throws IOException {
        user = new Account(home);
    }

    @Test
    void callPrintsTheProduct() {
        assertThat(user.berth("call", "cpu", "matmul", "[[1,2],[3,4]]", "[[5,6],[7,8]]")
                        .quietOutput())
                .isEqualTo("[[19,22],[43,50]]\n");
    }

    @Test
    void negativeNumbersAreArgumentsAndAMissingPrefixIsPointedOut() {
        Ending ending = user.berth("call", "cpu", "add", "-1.5", "-Infinity", "--prefix", "nowhere");

        assertThat(ending.output()).isEqualTo("-Infinity\n");
        assertThat(ending.err()).isEqualTo("warning: --prefix nowhere does not exist\n");
    }

    @Test
    void savedDescriptionGeneratesWithoutTheBackend() throws IOException {
        Files.writeString(
                home.resolve("cpu.json"),
                user.berth("describe", "cpu", "--json").quietOutput());

        user.berth("generate", "--catalogue", "cpu.json", "--package", "a.b", "--out", "src", "--exclude", "relu")
                .quietOutput();

        assertThat(home.resolve("src/a/b/CpuOps.java"))
                .content()
                .contains(" matmul(")
                .doesNotContain(" relu(");
    }

    @Test
    void misplacedSourceIsNotEchoed() {
        Ending ending = user.berth("instal", "url://https://ada:secret@localhost/a.zip");

        assertThat(ending.status()).isEqualTo(2);
        assertThat(ending.err()).contains("berth install").doesNotContain("secret");
    }

    @Test
    void shellInstallsDescribesCallsAndRemoves() throws IOException {
        TestBackends.echo(home.resolve("echo"));
        Shell.sh(home, "tar czf echo.tar.gz echo");
        String source = "src_file://" + home.resolve("echo.tar.gz");
        assertThat(user.berth("install", source, "--into", ".local").quietOutput())
                .isEqualTo("installed echo: 1 file in " + home.resolve(".local") + "\n");

        try (Program berth = user.startBerth("run")) {
            berth.awaitOut("echo: serving");
            berth.awaitOut("cpu: serving");
            berth.type("describe echo; describe echo same");
            berth.awaitOut("  same(a) -> x: Copies a tensor.\n  swap(a, b) -> x, y\n");
            berth.awaitOut("  Any type will do.\ninputs:\n  a: T[...]\n    The first.\n");
            berth.type("call cpu reduce_sum [[1,2],[3,-4]] --attr axis=0 --out sums.npy; call echo same sums.npy");
            berth.awaitOut("\n[4,-2]\n");
            berth.type("call cpu relu [1] --attr axis=0");
            berth.awaitErr("relu has no attribute axis");
            berth.type("generate echo --package e --out shell; install --list --json --into .local");
            berth.awaitOut("\"files\":[\"lib/berth/libberth_echo.so\"]");
            berth.type("install --remove echo --into .local");
            berth.awaitOut("removed echo: 1 file from ");
            assertThat(berth.signal("TERM").status()).isZero();
        }

        assertThat(home.resolve("shell/e/EchoOps.java")).exists();
        assertThat(home.resolve(".local/lib/berth/libberth_echo.so")).doesNotExist();
    }
}
