package io.berth.impl.inspect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import io.berth.fixtures.Fixture;
import io.berth.impl.declare.Declaration;
import io.berth.impl.declare.Entry;
import io.berth.impl.declare.InvalidInput;
import io.berth.impl.declare.Settings;
import io.berth.impl.find.Candidate;
import io.berth.impl.find.Machine;
import io.berth.impl.os.FileTrees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.lifecycle.AfterContainer;
import net.jqwik.api.lifecycle.BeforeContainer;
import net.jqwik.api.statistics.Statistics;

/** Whatever a file holds, inspecting it ends in a verdict. */
class MutatedFileTest {
    record Mutation(int offset, long value, int width) {}

    private static final Machine MACHINE = Machine.current();
    private static Path directory;
    private static byte[] valid;

    @BeforeContainer
    static void build() throws IOException {
        directory = Files.createTempDirectory("berth-mutants");
        valid = Files.readAllBytes(Fixture.build(
                "statics.cpp",
                directory.resolve("valid.so"),
                "-DSTART=1",
                "-s",
                "-Wl,-soname,libx.so.1,--default-symver,--hash-style=both,-rpath,$ORIGIN/../lib"));
    }

    @AfterContainer
    static void delete() {
        FileTrees.delete(directory);
    }

    @Property(seed = "20261225", tries = 1500)
    void inspectionEndsInAVerdict(@ForAll("mutations") List<Mutation> mutations) throws IOException, InvalidInput {
        byte[] bytes = valid.clone();
        for (Mutation mutation : mutations) {
            for (int i = 0; i < mutation.width() && mutation.offset() + i < bytes.length; i++) {
                bytes[mutation.offset() + i] = (byte) (mutation.value() >> (8 * i));
            }
        }
        Path file = Files.write(directory.resolve("libmutant.so"), bytes);
        Declaration declaration =
                Declaration.parse("test", "mutant", Entry.of("test", Map.of("symbols", "hook, outer_count")));
        Settings settings = Settings.parse(Map.of(), Map.of(), directory);

        Inspection inspection = assertTimeoutPreemptively(
                Duration.ofMinutes(1),
                () -> Inspection.of(
                        new Candidate(file, declaration, "test", null, null, false, null), MACHINE, settings));

        if (inspection.refusal() == null) {
            assertThat(inspection.tree().missing()).isEmpty();
        } else {
            assertThat(inspection.refusal().failure().cause()).isNotBlank();
            assertThat(inspection.refusal().failure().advice()).isNotBlank();
        }
        Statistics.collect(inspection.refusal() == null);
        Statistics.coverage(coverage -> {
            coverage.check(true).percentage(share -> share > 10);
            coverage.check(false).percentage(share -> share > 10);
        });
    }

    /** Aims at bytes that are in use, with the values that break arithmetic. */
    @Provide
    Arbitrary<List<Mutation>> mutations() {
        List<Integer> used = IntStream.range(0, valid.length)
                .filter(offset -> valid[offset] != 0)
                .boxed()
                .toList();
        Arbitrary<Long> values = Arbitraries.oneOf(
                Arbitraries.longs(), Arbitraries.of(0L, -1L, 1L, Long.MAX_VALUE, Long.MIN_VALUE, 0x7fffffffL, 0x2fL));
        return Combinators.combine(Arbitraries.of(used), values, Arbitraries.of(1, 2, 4, 8))
                .as(Mutation::new)
                .list()
                .ofMinSize(1)
                .ofMaxSize(12);
    }
}
