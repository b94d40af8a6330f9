package io.berth.impl.find;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.fixtures.Fixture;
import io.berth.impl.Rig;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class UnusualPrefixTest {
    @Test
    void libraryAndDependencyAreSwappedWherePathsHaveSpacesAndOtherLetters() throws Exception {
        try (Rig rig = new Rig()) {
            Path lib = rig.root.resolve("my préfixe 库/lib");
            Path dependency = lib.resolve("libdép.so");
            Fixture.build("dependency.c", dependency, "-DDEPENDENCY=10");
            Fixture.build("dependent.c", lib.resolve("libmy.so"), "-DANSWER=1", "-L" + lib, "-ldép");
            Files.writeString(Files.createDirectory(lib.resolve("berth")).resolve("demo.properties"), "library = my");
            rig.configure(
                    "prefixes",
                    lib.getParent().toString(),
                    "cache",
                    rig.root.resolve("caché 100%").toString());
            Rig.Answer answer = rig.provider("demo").bind(Rig.Answer.class);
            assertThat(answer.answer()).isEqualTo(11);

            Fixture.build("dependency.c", dependency, "-DDEPENDENCY=20");
            rig.settled("demo");
            assertThat(answer.answer()).isEqualTo(21);
            assertThat(rig.retired("demo", 1).mapped).isFalse();
        }
    }
}
