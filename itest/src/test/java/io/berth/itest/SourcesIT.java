package io.berth.itest;

import static io.berth.itest.rig.Waiting.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.BackendDeclaration;
import io.berth.api.BackendProvider;
import io.berth.api.BackendRuntime;
import io.berth.api.dto.BackendDTO;
import io.berth.fixtures.Fixture;
import io.berth.itest.bundles.CheckedBackend;
import io.berth.itest.bundles.DemoBackend;
import io.berth.itest.bundles.ThreeBackends;
import io.berth.itest.rig.BundleJar;
import io.berth.itest.rig.InFramework;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.IntSupplier;
import org.junit.Test;
import org.osgi.framework.Bundle;
import org.osgi.framework.Constants;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.ServiceRegistration;

/** A component gets a backend from each source of declarations, and loses it with that source. */
public class SourcesIT extends InFramework {
    @Test
    public void dropInServesUntilItIsDeleted() throws Exception {
        configure(Map.of("grace", "50ms"));
        startConsumer();

        Fixture.answering(1, dropIn());
        IntSupplier consumer = awaitAnswer(1);
        ServiceReference<?> provider = context.getServiceReference(BackendProvider.class);
        assertThat(provider.getProperty(BackendProvider.GENERATION)).isEqualTo(1L);
        assertThat(provider.getProperty(BackendProvider.LIBRARY)).isEqualTo(dropIn().toString());

        Files.delete(dropIn());
        awaitLoss(consumer);
        assertThat(journal).containsExactly("activated with 1", "deactivated with 1");
    }

    @Test
    public void declarationFileServesUntilItIsDeleted() throws Exception {
        configure(Map.of("grace", "50ms"));
        library("declared", 2);
        startConsumer();

        Path file = declareInFile("declared");
        IntSupplier consumer = awaitAnswer(2);

        Files.delete(file);
        awaitLoss(consumer);
        assertThat(journal).containsExactly("activated with 2", "deactivated with 2");
    }

    @Test
    public void capabilityServesWhileItsBundleIsActive() throws Exception {
        library("demo", 3);
        startConsumer();

        Bundle declaring = start(BundleJar.of(DemoBackend.class));
        IntSupplier consumer = awaitAnswer(3);
        assertThat(declaring.getHeaders().get(Constants.REQUIRE_CAPABILITY)).contains("(osgi.extender=io.berth)");

        declaring.stop();
        awaitLoss(consumer);

        declaring.start();
        consumer = awaitAnswer(3);

        configure(Map.of("grace", "100ms"));
        settle();
        declaring.uninstall();
        awaitLoss(consumer);
    }

    @Test
    public void repeatedAnnotationsDeclareEachBackendWithItsKeys() throws Exception {
        library("first", 4);
        Path second = library("second", 5);
        Fixture.compile("lacking.c", "int answer(void) { return -1; }", prefix.resolve("lib/liblacking.so"));
        startConsumer();

        Bundle declaring = start(BundleJar.of(ThreeBackends.class));
        IntSupplier consumer = awaitAnswer(4);
        settle();
        log.expectWarning("liblacking.so", "helper");
        BackendRuntime runtime = service(BackendRuntime.class);
        assertThat(runtime.status("demo").wanted).containsExactly("absent", "lacking", "first");
        assertThat(runtime.status("other").library).isEqualTo(second.toString());
        assertThat(runtime.status("spare").optional).isTrue();
        assertThat(runtime.status("spare").state).isEqualTo(BackendDTO.State.UNAVAILABLE);

        declaring.stop();
        awaitLoss(consumer);
        settle();
        assertThat(unregistered).containsExactlyInAnyOrder("demo", "other");
    }

    @Test
    public void annotationsChecksArriveIntactAndChooseTheLibrary() throws Exception {
        library("wrong", 41);
        Fixture.compile(
                "right.c",
                "int answer(void) { return 42; } char *same(char *text, int *n) { return n[1] == 2 ? text : 0; }",
                prefix.resolve("lib/libright.so"));
        startConsumer();

        start(BundleJar.of(CheckedBackend.class));

        awaitAnswer(42);
        settle();
        log.expectWarning("libwrong.so", "fails check.meaning: gave 41, expected 42");
    }

    @Test
    public void declarationServiceServesUntilItIsUnregistered() throws Exception {
        library("registered", 6);
        startConsumer();

        ServiceRegistration<?> declaration = declareByService("registered", 0);
        IntSupplier consumer = awaitAnswer(6);

        declaration.unregister();
        awaitLoss(consumer);
    }

    @Test
    public void factoryConfigurationIsFollowedUntilItIsDeleted() throws Exception {
        library("configured", 7);
        library("edited", 8);
        startConsumer();

        configurations().setBackend("demo", Map.of("library", "configured"));
        awaitAnswer(7);
        configurations().setBackend("demo", Map.of("library", new String[] {"absent", "edited"}));
        IntSupplier consumer = awaitAnswer(8);

        configurations().deleteBackend("demo");
        awaitLoss(consumer);
        assertThat(journal).containsExactly("activated with 7", "deactivated with 8");
    }

    @Test
    public void configurationGoesBeforePrefixesAndPrefixesBeforeBundles() throws Exception {
        configure(Map.of("grace", "50ms"));
        library("demo", 1);
        library("ranked", 2);
        library("declared", 3);
        library("configured", 4);
        startConsumer();

        start(BundleJar.of(DemoBackend.class));
        awaitAnswer(1);
        ServiceRegistration<?> ranked = declareByService("ranked", 10);
        awaitAnswer(2);
        Path file = declareInFile("declared");
        awaitAnswer(3);
        configurations().setBackend("demo", Map.of("library", "configured"));
        awaitAnswer(4);

        configurations().deleteBackend("demo");
        awaitAnswer(3);
        Files.delete(file);
        awaitAnswer(2);
        ranked.setProperties(FrameworkUtil.asDictionary(Map.of(Constants.SERVICE_RANKING, -10)));
        awaitAnswer(1);

        assertThat(journal).containsExactly("activated with 1");
        assertThat(unregistered).isEmpty();
    }

    @Test
    public void restartedBerthServesTheFirstChoiceAtOnce() throws Exception {
        library("demo", 1);
        library("configured", 2);
        start(BundleJar.of(DemoBackend.class));
        configurations().addBackend(Map.of("name", "demo", "library", "configured"));
        await("the configuration to serve")
                .untilAsserted(() -> assertThat(service(BackendRuntime.class).status("demo").library)
                        .endsWith("libconfigured.so"));
        berth.stop();
        startConsumer();

        berth.start();

        awaitAnswer(2);
        assertThat(journal).containsExactly("activated with 2");
    }

    private Path library(String name, int answer) {
        return Fixture.answering(answer, prefix.resolve("lib/lib" + name + ".so"));
    }

    private Path declareInFile(String library) throws IOException {
        Path file = prefix.resolve("lib/berth/demo.properties");
        install(Files.writeString(work.resolve("declaration"), "library = " + library + "\n"), file);
        return file;
    }

    private ServiceRegistration<?> declareByService(String library, int ranking) {
        return context.registerService(
                BackendDeclaration.class,
                BackendDeclaration.of("demo", Map.of("library", library)),
                FrameworkUtil.asDictionary(Map.of(Constants.SERVICE_RANKING, ranking)));
    }
}
