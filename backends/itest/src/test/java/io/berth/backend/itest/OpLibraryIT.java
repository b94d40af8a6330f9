package io.berth.backend.itest;

import static io.berth.backend.itest.Site.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.BackendProvider;
import io.berth.api.dto.BackendDTO;
import io.berth.embedded.Berth;
import io.berth.fixtures.CustomOp;
import io.berth.fixtures.Installed;
import io.berth.fixtures.Shell;
import io.berth.fixtures.Traffic;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** With no key set, a TensorFlow op library answers as in a C program, before and after an upgrade under load. */
@Tag("long")
class OpLibraryIT {
    private static final float X = 0.1f;

    /** One build of the op library, and what {@code scale.c} prints when it is linked to that. */
    private record Release(Path library, String version, float scaled, float erf) {
        static Release build(Path directory, int factor) throws IOException {
            Path library = CustomOp.scaling("Scale", factor, directory.resolve("libscale.so"));
            try (InputStream source = Release.class.getResourceAsStream("/scale.c")) {
                Files.copy(source, directory.resolve("scale.c"));
            }
            String script = """
                    cc -Wall -Wextra -Werror -o program scale.c -Wl,--no-as-needed,--copy-dt-needed-entries "$2" "$1" -Wl,-rpath,"${2%/*}"
                    ./program > answers""";
            Shell.run(
                    directory,
                    List.of(
                            "sh",
                            "-ec",
                            script,
                            "sh",
                            library.toString(),
                            Installed.TENSORFLOW_2_19.library().toString()));
            List<String> lines = Files.readAllLines(directory.resolve("answers"));
            return new Release(library, lines.get(0), Float.parseFloat(lines.get(1)), Float.parseFloat(lines.get(2)));
        }
    }

    @Test
    void opLibraryAnswersAsInC(@TempDir Path directory) throws Exception {
        Release first = Release.build(directory.resolve("first"), 3);
        Release second = Release.build(directory.resolve("second"), 7);
        assertThat(second.scaled()).isNotEqualTo(first.scaled());
        Site site = new Site(directory);
        site.link("libtensorflow.so.2", Installed.TENSORFLOW_2_19.library());
        Files.createDirectories(site.dropIn("scale").getParent());
        Files.copy(first.library(), site.dropIn("scale"));

        try (Berth berth = site.berth("tensorflow").start()) {
            BackendProvider scale = berth.runtime().await("scale", PATIENCE);
            BackendProvider tensorflow = berth.backend("tensorflow");
            assertThat(tensorflow.catalogue().version()).isEqualTo(first.version());
            assertThat(Calls.applied(scale, "Scale", X)).isEqualTo(first.scaled());

            try (Traffic traffic = Traffic.start(2, () -> {
                assertThat(Calls.applied(scale, "Scale", X)).isIn(first.scaled(), second.scaled());
                assertThat(Calls.applied(tensorflow, "Erf", X)).isEqualTo(first.erf());
            })) {
                Files.move(second.library(), site.dropIn("scale"), StandardCopyOption.ATOMIC_MOVE);
                Site.eventually().until(() -> Calls.applied(scale, "Scale", X) == second.scaled());
            }

            assertThat(Calls.applied(tensorflow, "Erf", X)).isEqualTo(second.erf());
            for (String name : List.of("tensorflow", "scale")) {
                BackendDTO status = berth.runtime().status(name);
                // The table of the libraries' page is filled from these lines.
                System.out.println(String.join(" | ", name, first.version(), status.isolation, status.isolationReason));
                assertThat(status.isolation).as("where %s runs", name).isEqualTo("process");
                assertThat(status.crashes).isZero();
            }
        }
    }
}
