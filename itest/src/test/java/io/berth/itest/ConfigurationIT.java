package io.berth.itest;

import static io.berth.itest.rig.Waiting.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.BackendDeclaration;
import io.berth.api.BackendRuntime;
import io.berth.fixtures.Fixture;
import io.berth.itest.rig.BundleJar;
import io.berth.itest.rig.InFramework;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.IntSupplier;
import org.junit.Test;
import org.osgi.framework.Bundle;
import org.osgi.framework.Constants;

/** Settings and declarations that change while Berth runs, for the better and for the worse. */
public class ConfigurationIT extends InFramework {
    @Test
    public void prefixesChangeLive() throws Exception {
        Path other = work.resolve("other");
        Fixture.answering(1, dropIn());
        Fixture.answering(2, other.resolve("lib/berth/libdemo.so"));
        startConsumer();
        awaitAnswer(1);

        configure(Map.of("prefixes", other.toString()));
        awaitAnswer(2);
        configure(Map.of("prefixes", new String[] {prefix.toString(), other.toString()}));
        IntSupplier consumer = awaitAnswer(1);
        assertThat(unregistered).isEmpty();

        BackendRuntime runtime = service(BackendRuntime.class);
        configurations().deleteRuntime();
        awaitLoss(consumer);
        assertThat(runtime.status().prefixes).contains("/usr/local").doesNotContain(prefix.toString());
        assertThat(service(BackendRuntime.class)).isSameAs(runtime);
    }

    @Test
    public void invalidSettingsAreToldOnceAndTheLastValidStay() throws Exception {
        Fixture.answering(1, dropIn());
        startConsumer();
        awaitAnswer(1);

        configure(Map.of("prefixes", work.resolve("other").toString(), "settle", "soon"));
        log.expectWarning("configuration io.berth", "settle is 'soon'", "the last valid settings stay");
        Fixture.answering(2, dropIn());
        awaitAnswer(2);

        configure(Map.of());
        await("the problem to be forgotten")
                .untilAsserted(() -> assertThat(service(BackendRuntime.class).status().problems)
                        .isEmpty());
        assertThat(unregistered).isEmpty();
    }

    @Test
    public void invalidFactoryConfigurationIsToldOnceAndTheLastValidStays() throws Exception {
        Path library = Fixture.answering(1, prefix.resolve("lib/libgood.so"));
        configurations().setBackend("demo", Map.of("library", "good"));
        startConsumer();
        awaitAnswer(1);

        configurations().setBackend("demo", Map.of("libary", "other"));

        log.expectWarning("io.berth.backend~demo", "unknown key 'libary'", "did you mean 'library'?");
        Fixture.answering(2, library);
        awaitAnswer(2);
        assertThat(unregistered).isEmpty();
    }

    @Test
    public void invalidCapabilityIsToldOnceAndTheLastValidStays() throws Exception {
        Path library = Fixture.answering(1, prefix.resolve("lib/libgood.so"));
        Bundle declaring = start(providing("berth.backend; name=demo; library=\"absent,good\""));
        startConsumer();
        awaitAnswer(1);

        declaring.update(providing("berth.backend; name=demo; load=sometimes").open());

        log.expectWarning("bundle declaring", "load is 'sometimes'");
        Fixture.answering(2, library);
        awaitAnswer(2);
        assertThat(unregistered).isEmpty();
    }

    @Test
    public void badDeclarationsAreToldOnceEachAndOthersServe() throws Exception {
        Fixture.answering(1, prefix.resolve("lib/libdemo.so"));
        startConsumer();

        context.registerService(BackendDeclaration.class, BackendDeclaration.of(null, Map.of()), null);
        start(providing("berth.backend; name=\"../up\", berth.backend; name=demo"));

        awaitAnswer(1);
        log.expectWarning("BackendDeclaration cannot be read", "its name is null");
        log.expectWarning("bundle declaring", "'../up' is no backend name");
    }

    private static BundleJar providing(String capability) {
        return new BundleJar("declaring").header(Constants.PROVIDE_CAPABILITY, capability);
    }
}
