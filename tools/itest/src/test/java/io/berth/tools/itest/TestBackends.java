package io.berth.tools.itest;

import io.berth.fixtures.Fixture;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Builds this module's C backends into a prefix. */
final class TestBackends {
    private TestBackends() {}

    static Path echo(Path prefix) {
        return build("echo.c", "echo", prefix, Stream.empty());
    }

    /** Takes the definitions of macros, separated by spaces. */
    static Path suspect(String name, String macros, Path prefix) {
        String all = macros.contains("NAME=") ? macros : "NAME=\"" + name + "\" " + macros;
        return build("suspect.c", name, prefix, Stream.of(all.split(" ")).map(macro -> "-D" + macro));
    }

    /** Makes a sound backend whose dependency only its prefix leads to. */
    static Path needy(Path prefix) {
        Path needed = Fixture.answering(1, prefix.resolve("lib/libneeded.so"));
        return build(
                "suspect.c",
                "needy",
                prefix,
                Stream.of(
                        "-DNAME=\"needy\"",
                        "-DDEVICE=BERTH_DEVICE_OTHER",
                        "-Wl,--no-as-needed",
                        "-L" + needed.getParent(),
                        "-lneeded"));
    }

    private static Path build(String source, String name, Path prefix, Stream<String> flags) {
        try (InputStream in = TestBackends.class.getResourceAsStream(source)) {
            return Fixture.compile(
                    source,
                    new String(in.readAllBytes(), StandardCharsets.UTF_8),
                    prefix.resolve("lib/berth/libberth_" + name + ".so"),
                    Stream.concat(flags, Stream.of("-I" + Account.CHECKOUT.resolve("api/src/main/include")))
                            .toArray(String[]::new));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
