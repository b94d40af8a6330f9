package io.berth.impl.call.op.abi;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.op.DataType;
import io.berth.fixtures.Fixture;
import java.lang.reflect.Field;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HeaderTest {
    @Test
    void everySizeOffsetAndNumberIsTheCompilers(@TempDir Path directory) throws IllegalAccessException {
        List<String> equalities = new ArrayList<>(List.of(
                "BERTH_ABI_MAJOR == " + Header.ABI_MAJOR,
                "BERTH_MAX_RANK == " + Header.MAX_RANK,
                "BERTH_DEVICE_CPU == " + Header.DEVICE_CPU));
        for (Class<?> struct : Header.class.getDeclaredClasses()) {
            for (Field field : struct.getFields()) {
                String name = struct.getSimpleName();
                equalities.add((field.getName().equals("SIZE")
                                ? "sizeof(" + name + ")"
                                : "offsetof(" + name + ", " + field.getName().toLowerCase(Locale.ROOT) + ")")
                        + " == " + field.getInt(null));
            }
        }
        for (DataType type : Header.TYPES) {
            equalities.add("BERTH_" + type.name() + " == 1 << " + Header.TYPES.indexOf(type));
            equalities.add("BERTH_CODE_" + type.name().replaceAll("\\d", "") + " == " + Header.codeOf(type));
        }
        Header.STATUSES.forEach(status -> equalities.add("BERTH_" + status + " == " + Header.STATUSES.indexOf(status)));
        String source = equalities.stream()
                .map(equality -> "_Static_assert(" + equality + ", \"" + equality + "\");")
                .collect(Collectors.joining("\n", "#include <berth.h>\n", "\n"));

        Path built = Fixture.compile(
                "sizes.c",
                source,
                directory.resolve("libsizes.so"),
                "-I" + Path.of("../api/src/main/include").toAbsolutePath());

        assertThat(built).exists();
        assertThat(equalities).hasSizeGreaterThan(100);
    }
}
