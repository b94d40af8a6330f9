package io.berth.impl.os;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.fixtures.Shell;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UserDirectoriesTest {
    @TempDir
    Path root;

    private Path cache(String jvmHome, Map<String, String> environment) {
        return new UserDirectories(jvmHome, environment, root + "/tmp").cache();
    }

    @Test
    void cacheIsUnderTheFirstHomeThatIsKnown() {
        assertThat(cache(root + "/jvm", Map.of("XDG_CACHE_HOME", root + "/xdg")))
                .isEqualTo(root.resolve("xdg/berth"));
        assertThat(cache(root + "/jvm", Map.of("XDG_CACHE_HOME", "xdg", "HOME", "/")))
                .isEqualTo(root.resolve("jvm/.cache/berth"));
        assertThat(cache("?", Map.of("HOME", root + "/home"))).isEqualTo(root.resolve("home/.cache/berth"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"?", "", "/dev/null"})
    void withoutAUsableHomeItIsInTheTemporaryDirectory(String home) {
        assertThat(cache(home, Map.of()))
                .isEqualTo(root.resolve("tmp/berth-" + Shell.sh(root, "id -u").strip()));
    }
}
