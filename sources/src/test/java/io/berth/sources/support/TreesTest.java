package io.berth.sources.support;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.fixtures.Shell;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TreesTest {
    @Test
    void deletingFollowsNoLinkAndPassesReadOnlyDirectories(@TempDir Path root) throws IOException {
        Shell.sh(root, """
                mkdir -p outside tree/locked; touch outside/file tree/locked/file
                ln -s ../outside tree/directory; ln -s nowhere tree/broken; ln -s outside link; chmod 555 tree/locked
                """);

        Trees.delete(root.resolve("tree"));
        Trees.delete(root.resolve("link"));
        Trees.delete(root.resolve("absent"));

        assertThat(Trees.children(root)).containsExactly(root.resolve("outside"));
        assertThat(root.resolve("outside/file")).exists();
    }
}
