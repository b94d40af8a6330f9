package io.berth.commands;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.berth.api.BackendException;
import io.berth.api.BackendRuntime;
import io.berth.api.dto.BackendDTO;
import io.berth.api.dto.RuntimeDTO;
import io.berth.api.dto.SourceDTO;
import io.berth.api.source.Source;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.lang.reflect.Proxy;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class SourceCommandsTest {
    private static final Source TREE = Source.parse("src_dir:///acme");

    @Test
    void failedSourceWarnsAndFailsTheCommandThatAskedForIt() {
        RuntimeDTO status = new RuntimeDTO();
        status.sources.add(failed());
        BackendRuntime runtime = (BackendRuntime) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {BackendRuntime.class}, (proxy, method, given) -> status);
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        RuntimeClient commands = new RuntimeClient(
                runtime, new Streams(System.out, new PrintStream(err, true, StandardCharsets.UTF_8), false));

        commands.checkSources(null, List.of());
        assertThat(err.toString(StandardCharsets.UTF_8).lines())
                .containsExactly("warning: src_dir:///acme: does not build", "  acme.c:1: error");
        assertThatThrownBy(() -> commands.checkSources("acme", List.of(TREE)))
                .isInstanceOf(BackendException.class)
                .hasMessage("src_dir:///acme: does not build\n  acme.c:1: error");
    }

    @Test
    void sourceThatYieldedNothingIsExplainedByItsFailure() {
        assertThat(Explanation.of(new BackendDTO(), List.of(failed())))
                .endsWith("  src_dir:///acme: does not build", "    | acme.c:1: error")
                .noneMatch(line -> line.contains("yielded"));
    }

    @Test
    void sourceInPlaceOfADirectoryIsNotRepeated() {
        Path slip = Path.of("url://https://me:s3cret@host/x");

        assertThatThrownBy(() -> InstallCommand.requireNoSource("--into", slip))
                .hasMessageContaining("--into takes a directory")
                .hasMessageNotContaining("s3cret");
    }

    private static SourceDTO failed() {
        SourceDTO source = new SourceDTO();
        source.source = TREE.toString();
        source.failure = TREE + ": does not build";
        source.output = "acme.c:1: error";
        return source;
    }
}
