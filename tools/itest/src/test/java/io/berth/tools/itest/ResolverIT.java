package io.berth.tools.itest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import aQute.bnd.repository.fileset.FileSetRepository;
import biz.aQute.resolve.Bndrun;
import io.berth.fixtures.Shell;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.osgi.service.resolver.ResolutionException;

/** Resolves the example consumer against the bundles of the executable jar, with service requirements on. */
class ResolverIT {
    @TempDir
    Path directory;

    @Test
    void consumerBringsInTheImplementation() throws Exception {
        assertThat(resolveConsumer(jar -> true))
                .contains("io.berth.example.consumer", "io.berth.impl", "com.sun.jna", "org.apache.felix.scr");
    }

    @Test
    void consumerIsRejectedWithoutTheImplementation() {
        assertThatExceptionOfType(ResolutionException.class)
                .isThrownBy(() -> resolveConsumer(jar -> !jar.getName().contains("impl")))
                .withMessageContaining("objectClass=io.berth.api.BackendProvider");
    }

    private String resolveConsumer(Predicate<File> offered) throws Exception {
        Shell.run(
                directory, List.of(System.getProperty("java.home") + "/bin/jar", "xf", Account.JAR.toString(), "jar"));
        List<File> jars;
        try (Stream<Path> carried = Files.list(directory.resolve("jar"))) {
            jars = Stream.concat(carried, Stream.of(Account.CONSUMER))
                    .map(Path::toFile)
                    .filter(offered)
                    .toList();
        }
        Path file = Files.writeString(directory.resolve("consumer.bndrun"), """
                -standalone: true
                -runfw: org.apache.felix.framework
                -runee: JavaSE-17
                -resolve.effective: active
                -runrequires: bnd.identity;id=io.berth.example.consumer
                """);
        try (Bndrun bndrun = Bndrun.createBndrun(null, file.toFile())) {
            bndrun.getWorkspace().addBasicPlugin(new FileSetRepository("jars", jars));
            return bndrun.resolve(false, false);
        }
    }
}
