package io.berth.commands;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.berth.api.BackendRuntime;
import io.berth.api.dto.BackendDTO;
import io.berth.api.dto.RuntimeDTO;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.lang.reflect.Proxy;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class ShellCommandTest {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();
    private final RuntimeDTO status = new RuntimeDTO();
    private final BackendRuntime runtime = (BackendRuntime) Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {BackendRuntime.class},
            (proxy, method, given) -> method.getName().equals("awaitSettled") ? true : status);

    @Test
    void everyCommandButRunIsOfferedAndHasHelp() throws Exception {
        assertThat(ShellCommand.all().stream().map(ShellCommand::name))
                .contains("list", "reload", "rollback")
                .doesNotContain("run")
                .hasSize(Commands.all().size() - 1);
        for (ShellCommand command : ShellCommand.all()) {
            out.reset();
            execute(command.name(), "--help");
            assertThat(out.toString(StandardCharsets.UTF_8))
                    .startsWith("Usage: berth:" + command.name())
                    .doesNotContain("--prefix");
        }
    }

    @Test
    void backendNamesAreCompletedWhereOneBelongs() {
        BackendDTO cpu = new BackendDTO();
        cpu.name = "cpu";
        status.backends.add(cpu);
        ShellCommand call = command("call");

        assertThat(call.completions(runtime, List.of(), "c")).containsExactly("cpu");
        assertThat(call.completions(runtime, List.of("--attr", "axis=0"), "")).containsExactly("cpu");
        assertThat(call.completions(runtime, List.of("--attr"), "")).isEmpty();
        assertThat(call.completions(runtime, List.of("cpu"), "")).isEmpty();
        assertThat(call.completions(runtime, List.of("cpu"), "--")).contains("--attr", "--out");
        assertThat(command("find").completions(runtime, List.of(), "")).isEmpty();
    }

    @Test
    void warningsStayOutOfJson() throws Exception {
        status.problems.add("a setting is invalid");

        execute("list", "--json");
        assertThat(out.toString(StandardCharsets.UTF_8)).isEqualToIgnoringNewLines("[]");
        assertThat(err.toString(StandardCharsets.UTF_8)).contains("a setting is invalid");

        execute("list");
        assertThat(out.toString(StandardCharsets.UTF_8)).contains("a setting is invalid");
    }

    @Test
    void wordsAfterAPrototypeAreArgumentsWhateverTheyLookLike() {
        assertThatThrownBy(() -> execute("call", "m", "int f(char*, char*, char*, int)", "--help", "--", "-x", "--out"))
                .hasMessageContaining("argument 4 of f: '--out'");
    }

    @Test
    void integerThatTheShellHasRoundedIsRefused() {
        assertThatThrownBy(() -> execute("call", "m", "void f(uint64_t*)", List.of(0x1p64)))
                .hasMessageContaining("put its whole list in quotes");
    }

    @Test
    void wrongUsageShowsTheSyntaxAndNoPassword() {
        assertThatThrownBy(() -> execute("why", "--jsn")).hasMessageContainingAll("'--jsn'", "usage: berth:why");
        assertThatThrownBy(() -> execute("verify", "cpu", "--isolated")).hasMessageContaining("not in a shell");
        assertThatThrownBy(() -> execute("why", "cpu", "url://https://me:s3cret@example.com/x"))
                .isInstanceOf(IllegalArgumentException.class)
                .hasNoCause()
                .hasMessageNotContaining("s3cret");
    }

    private void execute(String name, Object... words) throws Exception {
        PrintStream results = new PrintStream(out, true, StandardCharsets.UTF_8);
        PrintStream errors = new PrintStream(err, true, StandardCharsets.UTF_8);
        command(name).execute(new Shell(runtime, null, Path.of(""), results, errors, results), List.of(words));
    }

    private static ShellCommand command(String name) {
        return ShellCommand.all().stream()
                .filter(command -> command.name().equals(name))
                .findFirst()
                .orElseThrow();
    }
}
