package io.berth.itest;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.BackendRuntime;
import io.berth.fixtures.Fixture;
import io.berth.itest.rig.InFramework;
import io.berth.itest.rig.Provisioning;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.Test;
import org.ops4j.pax.exam.Configuration;
import org.ops4j.pax.exam.Option;

/** Berth with its defaults and its environment alone. */
public class WithoutConfigurationAdminIT extends InFramework {
    @Configuration
    @Override
    public Option[] provision() {
        return new Option[] {Provisioning.base()};
    }

    @Override
    protected void beforeBerthStarts() {}

    @Test
    public void servesFromBerthPathAfterTheDefaultPrefixes() throws Exception {
        String path = System.getenv("BERTH_PATH");
        assertThat(context.getAllServiceReferences("org.osgi.service.cm.ConfigurationAdmin", null))
                .isNull();
        assertThat(service(BackendRuntime.class).status().prefixes)
                .containsExactly(System.getProperty("user.home") + "/.local", "/usr/local", path);
        startConsumer();

        Path library = Path.of(path, "lib/berth/libberth_demo.so");
        try {
            install(Fixture.answering(1, work.resolve("built")), library);
            awaitAnswer(1);
        } finally {
            // Later tests in this JVM watch this prefix too.
            Files.deleteIfExists(library);
        }
    }
}
