package io.berth.impl.os;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.fixtures.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PosixAccessTest {
    @TempDir
    Path root;

    @BeforeEach
    void layOut() throws IOException {
        for (String directory : List.of("safe/deep", "open")) {
            Files.writeString(Files.createDirectories(root.resolve(directory)).resolve("file"), "");
        }
        Files.setPosixFilePermissions(root.resolve("open"), PosixFilePermissions.fromString("rwxrwxrwx"));
        Files.setPosixFilePermissions(
                Files.writeString(root.resolve("safe/loose"), ""), PosixFilePermissions.fromString("rw-rw-rw-"));
        link("shortcut", "safe/deep");
        link("safe/relative", "../open/file");
        link("safe/absolute", root.resolve("open").toString());
        link("safe/chain", "deep/../relative");
        link("safe/loop", "loop");
        link("safe/onward", "../open/..");
        // Java would tidy these.
        Shell.run(root, List.of("sh", "-c", "ln -s onward/ safe/slash; ln -s onward//safe safe/slashes"));
        link("open/back", "../safe/deep/file");
    }

    private void link(String name, String target) throws IOException {
        Files.createSymbolicLink(root.resolve(name), Path.of(target));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            open/file          | anyone may replace what is in %s/open
            open/absent        | anyone may replace what is in %s/open
            open/back          | anyone may replace what is in %s/open
            safe/relative      | anyone may replace what is in %s/open
            safe/absolute/file | anyone may replace what is in %s/open
            safe/chain         | anyone may replace what is in %s/open
            safe/slash         | anyone may replace what is in %s/open
            safe/slashes       | anyone may replace what is in %s/open
            shortcut/../loose  | anyone may overwrite %s/safe/loose
            """)
    void flawIsFoundWhereverLinksLead(String path, String flaw) throws IOException {
        assertThat(PosixAccess.INSTANCE.flaw(root.resolve(path))).contains(flaw.formatted(root.toRealPath()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"safe/deep/file", "shortcut/file", "shortcut/./../deep/file", "safe/loop", "safe/absent"})
    void soundPathHasNone(String path) {
        assertThat(PosixAccess.INSTANCE.flaw(root.resolve(path))).isEmpty();
    }
}
