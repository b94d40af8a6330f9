package io.berth.impl;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.fixtures.Fixture;
import io.berth.fixtures.Traffic;
import io.berth.impl.os.Mappings;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** What a library opens from its prefix at run time is a private copy of its own release, wherever it runs. */
@ParameterizedClass(name = "isolation = {0}")
@ValueSource(strings = {"auto", "none"})
class ModulesTest {
    /** Its caller names the module, so nothing in the file foretells it. */
    private static final String OPENER = """
            #include <dlfcn.h>
            static int registered;
            void enrol(int value) { registered = value; }
            int use(const char *path) {
                void *module = dlopen(path, RTLD_NOW);
                if (!module) return -1;
                ((void (*)(void)) dlsym(module, "start"))();
                return 100 * RELEASE + registered;
            }
            """;

    private interface Opener {
        int use(String path);
    }

    @AutoClose
    private final Rig rig = new Rig();

    private final Path library = rig.prefix.resolve("lib/libdemo.so");
    private final Path module = rig.prefix.resolve("lib/extras/module.so");

    ModulesTest(String isolation) {
        rig.declare("demo", Map.of("isolation", isolation));
    }

    private void buildLibrary(int release) {
        Fixture.compile("demo.c", OPENER, library, "-DRELEASE=" + release, "-Wl,-soname,libdemo.so");
    }

    /** It links back to the library, by an absolute RPATH, and registers itself there. */
    private Path buildModule(int value, Path file) {
        return Fixture.compile(
                "module.c",
                "void enrol(int); void start(void) { enrol(VALUE); }",
                file,
                "-DVALUE=" + value,
                library.toString(),
                "-Wl,-rpath," + library.getParent());
    }

    @Test
    void moduleLinksBackToItsOwnGenerationAndOverwritingItIsAnUpgrade() throws InterruptedException {
        buildLibrary(1);
        buildModule(7, module);
        buildModule(8, rig.root.resolve("next.so"));
        Opener demo = rig.provider("demo").bind(Opener.class);
        assertThat(demo.use(module.toString())).isEqualTo(107);
        assertThat(Mappings.read().under(rig.prefix).regions()).isEmpty();
        rig.settled("demo");

        try (Traffic traffic =
                Traffic.start(2, () -> assertThat(demo.use(module.toString())).isIn(107, 108))) {
            rig.sh("cp next.so " + module);
            Rig.await("the new module").until(() -> demo.use(module.toString()) == 108);
        }
    }

    @Test
    void generationNeverGetsTheModuleOfALaterRelease() {
        buildLibrary(1);
        buildModule(1, module);
        Opener old = rig.provider("demo").acquire().bind(Opener.class);

        buildLibrary(2);
        buildModule(2, module);

        assertThat(rig.provider("demo").bind(Opener.class).use(module.toString()))
                .isEqualTo(202);
        assertThat(old.use(module.toString())).isEqualTo(-1);
        assertThat(rig.lines).anyMatch(line -> line.contains("has come with a later release"));
    }

    @Test
    void moduleThatTheFileNamesIsUpgradedWithTheLibrary() {
        Fixture.build("dependency.c", library.resolveSibling("libplugin.so"), "-DDEPENDENCY=1");
        Fixture.build("self_locating.c", library, "-DPLUGIN=10", "-Wl,-rpath,$ORIGIN");
        Rig.Answer old = rig.provider("demo").acquire().bind(Rig.Answer.class);

        Fixture.build("dependency.c", library.resolveSibling("libplugin.so"), "-DDEPENDENCY=2");
        Fixture.build("self_locating.c", library, "-DPLUGIN=20", "-Wl,-rpath,$ORIGIN");

        assertThat(rig.provider("demo").bind(Rig.Answer.class).answer()).isEqualTo(22);
        assertThat(old.answer()).isEqualTo(11);
    }
}
