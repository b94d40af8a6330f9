package io.berth.impl.declare;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each configuration stands for one run of the runtime. */
class ConfigurationTest {
    private static final Map<String, String> TYPO = Map.of("prefixs", "/opt/acme");

    @TempDir
    Path root;

    private Configuration started(Map<String, ?> properties) throws InvalidInput {
        Configuration configuration =
                new Configuration(Map.of(), root.resolve("cache"), Optional.of(root.resolve("settings")));
        configuration.update(properties);
        return configuration;
    }

    @Test
    void lastValidSettingsOutlastRestartsAndTheTypoIsStillRejected() throws Exception {
        Settings valid = started(Map.of(
                        "prefixes",
                        new String[] {"/opt/a,b", "/opt/c"},
                        "Grace",
                        70,
                        "only",
                        List.of(),
                        "service.pid",
                        "io.berth"))
                .settings();
        for (int restarts = 0; restarts < 2; restarts++) {
            Configuration restarted = started(TYPO);
            assertThat(restarted.settings()).isEqualTo(valid);
            assertThat(restarted.rejection().orElseThrow()).contains("prefixs");
            assertThat(restarted.problems())
                    .singleElement()
                    .asString()
                    .endsWith("the last valid settings stay in force");
        }
        assertThat(Files.getPosixFilePermissions(root.resolve("settings")))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "version=2", "version=1\ntext.grace=soon", "version=\\u1"})
    void storedSettingsThatCannotBeUsedAreNotReplacedByTheDefaults(String stored) throws Exception {
        Files.writeString(root.resolve("settings"), stored);
        Configuration configuration = started(TYPO);
        assertThat(configuration.settings().suspension()).isPresent();
        configuration.update(Map.of());
        assertThat(configuration.settings().suspension()).isEmpty();
        assertThat(configuration.problems()).isEmpty();
    }
}
