package io.berth.impl.declare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
    private static Settings parse(Map<String, ?> properties, Map<String, String> environment) throws InvalidInput {
        return Settings.parse(properties, environment, Path.of("/default"));
    }

    @Test
    void prefixesAreTheFirstOnesThenTheConfiguredThenTheEnvironments() throws InvalidInput {
        Settings settings = parse(
                Map.of("prefixes.first", new String[] {"/a,b"}, "service.pid", "io.berth"),
                Map.of("BERTH_PATH", ": /e ::/usr/local"));
        assertThat(settings.prefixes())
                .map(Path::toString)
                .containsExactly("/a,b", System.getProperty("user.home") + "/.local", "/usr/local", "/e");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/a,/b c", " /a/ : /b c ", "/a;/b c;", "[\"/a\", \"/b c\"]", "/a\r\n/x/../b c"})
    void prefixesMayBeSeparatedAnyUsualWay(String typed) throws InvalidInput {
        assertThat(parse(Map.of("Prefixes", typed), Map.of()).prefixes())
                .containsExactly(Path.of("/a"), Path.of("/b c"));
    }

    @Test
    void unusableEntryOfTheEnvironmentIsReportedAndTheRestStays() throws InvalidInput {
        Settings settings = parse(Map.of(), Map.of("LD_LIBRARY_PATH", "/a\0:/b"));
        assertThat(settings.libraryPath()).containsExactly(Path.of("/b"));
        assertThat(settings.problems()).singleElement().asString().contains("LD_LIBRARY_PATH", "left out");
    }

    @Test
    void cacheIsTheSettingThenTheEnvironmentsThenTheDefault() throws InvalidInput {
        assertThat(parse(Map.of("cache", "/set"), Map.of("BERTH_CACHE", "/env")).cache())
                .hasToString("/set");
        assertThat(parse(Map.of(), Map.of("BERTH_CACHE", "/env")).cache()).hasToString("/env");
        assertThat(parse(Map.of("cache", " "), Map.of("BERTH_CACHE", "")).cache())
                .hasToString("/default");
    }

    @ParameterizedTest
    @CsvSource({"250, 250", "250ms, 250", "1.5 S, 1500", "2m, 120000", "0, 0"})
    void timesHaveUnitsAndABareNumberIsMilliseconds(String typed, long millis) throws InvalidInput {
        assertThat(parse(Map.of("settle", typed), Map.of()).get(Settings.SETTLE))
                .isEqualTo(Duration.ofMillis(millis));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            settle        | -1             | settle is '-1', and must be a time
            grace         | 1,5s           | grace is '1,5s'
            grace         | 1.5            | grace is '1.5'
            probe.timeout | 0s             | probe.timeout is zero
            patterns      | lib/libx.so    | one {name} in its file name
            patterns      | {name}/libx.so | one {name} in its file name
            trust         | all            | must be one of private, any
            prefix        | /opt           | unknown key 'prefix'; did you mean 'prefixes'?
            """)
    void invalidSettingIsNamedWithItsCause(String key, String value, String message) {
        assertThatThrownBy(() -> parse(Map.of(key, value), Map.of()))
                .hasMessageStartingWith("configuration io.berth: ")
                .hasMessageContaining(message);
    }
}
