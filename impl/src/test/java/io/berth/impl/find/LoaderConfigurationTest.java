package io.berth.impl.find;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.fixtures.Fixture;
import io.berth.fixtures.Shell;
import io.berth.impl.declare.Declaration;
import io.berth.impl.declare.InvalidInput;
import io.berth.impl.declare.Settings;
import io.berth.impl.inspect.Inspection;
import io.berth.impl.os.Platform;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The loader's files lie under a root of their own, and the real {@code ldconfig} writes its cache. */
class LoaderConfigurationTest {
    private static final Machine REAL = Machine.current();

    @TempDir
    Path root;

    private Inspection inspect(Path file, SystemDirectories system) throws InvalidInput {
        return Inspection.of(
                new Candidate(file, Declaration.parse("test", "x", List.of()), "test", null, null, false, null),
                new Machine(Platform.LINUX, REAL.architecture(), system, List.of(), Set.of()),
                Settings.parse(Map.of(), Map.of(), root.resolve("cache")));
    }

    private Path needing(String directory, String... flags) {
        Path dependency = Fixture.build(
                "dependency.c", root.resolve(directory + "/libkit.so.1"), "-DDEPENDENCY=1", "-Wl,-soname,libkit.so.1");
        return Fixture.build(
                "dependent.c",
                root.resolve("app/libx.so"),
                Stream.concat(Stream.of("-DANSWER=1", dependency.toString()), Stream.of(flags))
                        .toArray(String[]::new));
    }

    @Test
    void toolkitThatIsRegisteredLaterIsFoundAndOutdatesTheRefusal() throws InvalidInput {
        Path library = needing("kit");
        Shell.sh(root, "mkdir -p etc/conf.d; echo 'include conf.d/*.conf' > etc/ld.so.conf");
        SystemDirectories system = new LoaderConfiguration(root.resolve("etc"), REAL.architecture());
        Inspection before = inspect(library, system);
        assertThat(before.tree().missing()).containsOnlyKeys("libkit.so.1");

        Shell.sh(root, "echo $PWD/kit > etc/conf.d/kit.conf");
        system.refresh();
        assertThat(new Observation(before.stamps(), 0).holds()).isFalse();
        assertThat(inspect(library, system).refusal()).isNull();
    }

    @ParameterizedTest
    @ValueSource(strings = {"new", "compat"})
    void directoryThatOnlyTheCacheKnowsComesFirst(String format) {
        needing("opt/kit");
        Shell.sh(root, "mkdir etc; touch etc/ld.so.conf");
        SystemDirectories system = new LoaderConfiguration(root.resolve("etc"), REAL.architecture());
        List<Path> usual = system.list();
        Shell.sh(root, "/sbin/ldconfig -r $PWD -c " + format + " /opt/kit");
        system.refresh();
        assertThat(system.list()).startsWith(Path.of("/opt/kit")).hasSize(usual.size() + 1);

        Shell.sh(root, "truncate -s 60 etc/ld.so.cache");
        system.refresh();
        assertThat(system.list()).isEqualTo(usual);
    }

    @ParameterizedTest
    @ValueSource(strings = {"lib64", "lib", "lib/x86_64-linux-gnu"})
    void libInARunpathIsTheDirectoryOfTheCLibrary(String lib) throws InvalidInput {
        Path library = needing("kit/" + lib, "-Wl,-rpath,$ORIGIN/../kit/$LIB");
        Shell.sh(
                root,
                "mkdir -p usr/" + lib + "; ln -s $(realpath $(cc -print-file-name=libc.so.6)) usr/" + lib
                        + "/libc.so.6");
        assertThat(inspect(library, () -> List.of(root.resolve("usr/" + lib)))
                        .tree()
                        .byName())
                .containsKey("libkit.so.1");
    }
}
