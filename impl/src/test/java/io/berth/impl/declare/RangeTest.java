package io.berth.impl.declare;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.osgi.framework.Version;
import org.osgi.framework.VersionRange;

class RangeTest {
    @Property(seed = "17", tries = 300)
    void textReadsBackAsTheSameRange(
            @ForAll @IntRange(max = 20) int major,
            @ForAll @IntRange(max = 20) int minor,
            @ForAll @IntRange(max = 20) int other) {
        Version floor = new Version(major, minor, 0);
        Version ceiling = new Version(major + 1, 0, 0);
        Version tried = new Version(other, 10, 10, "q");

        Range read = Range.parse(Range.between(floor, ceiling).text()).orElseThrow();

        assertThat(read).isEqualTo(Range.between(floor, ceiling));
        assertThat(read.admits(tried)).isEqualTo(new VersionRange('[', floor, ceiling, ')').includes(tried));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "x@1 | x@[1,2)",
                "x@1.10 | x@[1.10,1.11)",
                "x@1.2.3 | x@[1.2.3,1.2.4)",
                "x@1.2.3.a | x@1.2.3.a",
                "x@[1.0, 2.0.0) | x@[1,2)",
                "x@[10,) | x@[10,)",
                "x@[1.0,2] | x@[1,2]"
            })
    void versionInANameStandsForAllThatBeginWithIt(String typed, String meant) {
        assertThat(BackendKey.parse(typed).range()).isPresent();
        assertThat(BackendKey.parse(typed)).hasToString(meant);
    }

    @ParameterizedTest
    @ValueSource(strings = {"x", "x@", "x@one", "x@1.", "x@2147483647", "x@[1,]"})
    void anythingElseIsOnlyAName(String typed) {
        assertThat(BackendKey.parse(typed)).isEqualTo(BackendKey.of(typed));
    }

    @ParameterizedTest
    @CsvSource({"2, 2.0.0", "' v1.4 ', 1.4.0", "1.4.2.rc1, 1.4.2.rc1", "1.0-SNAPSHOT, 1.0.0.SNAPSHOT"})
    void declaredVersionIsReadAsPeopleWriteIt(String typed, String meant) throws InvalidInput {
        assertThat(new Entry("f", "version", typed).version()).contains(new Version(meant));
    }
}
