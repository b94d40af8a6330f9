package io.berth.itest;

import static io.berth.itest.rig.Waiting.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.berth.api.BackendProvider;
import io.berth.api.BackendRuntime;
import io.berth.api.BackendUnavailableException;
import io.berth.fixtures.Fixture;
import io.berth.fixtures.Traffic;
import io.berth.itest.bundles.DemoBackend;
import io.berth.itest.bundles.OwnConsumer;
import io.berth.itest.bundles.RangedConsumer;
import io.berth.itest.rig.BundleJar;
import io.berth.itest.rig.InFramework;
import io.berth.itest.rig.Waiting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntSupplier;
import java.util.function.LongSupplier;
import org.junit.Test;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.Version;
import org.osgi.framework.wiring.FrameworkWiring;

/** Releases of a bundle's library, and consumers with ranges. A library answers with its version's digits. */
public class VersionsIT extends InFramework {
    private interface Answers {
        int answer();
    }

    private BundleJar library(BundleJar jar, String version) throws IOException {
        Path file = Fixture.answering(Integer.parseInt(version.replace(".", "")), work.resolve(version));
        return jar.header("Bundle-Version", version).file("libdemo.so", file);
    }

    private Bundle release(String version) throws Exception {
        return start(library(BundleJar.of(DemoBackend.class), version));
    }

    private Bundle wired(String name, String versions) throws Exception {
        return start(new BundleJar(name)
                .header("Import-Package", "io.berth.api")
                .header("Require-Capability", "berth.backend;filter:=\"(&(name=demo)" + versions + ")\""));
    }

    /** Fails unless the bundle sees one service, at once. */
    private static ServiceReference<BackendProvider> serviceOf(Bundle bundle) throws InvalidSyntaxException {
        Collection<ServiceReference<BackendProvider>> seen =
                bundle.getBundleContext().getServiceReferences(BackendProvider.class, "(name=demo)");
        assertThat(seen).hasSize(1);
        return seen.iterator().next();
    }

    private static Answers bindFor(Bundle bundle) throws InvalidSyntaxException {
        return bundle.getBundleContext().getService(serviceOf(bundle)).bind(Answers.class);
    }

    private List<String> listed() {
        return service(BackendRuntime.class).status().backends.stream()
                .map(backend -> backend.name)
                .toList();
    }

    @Test
    public void uninstallAndInstallIsASwapThatCanBeRolledBack() throws Exception {
        Bundle old = release("1.0.0");
        startConsumer();
        IntSupplier consumer = awaitAnswer(100);

        try (Traffic traffic =
                Traffic.start(2, () -> assertThat(consumer.getAsInt()).isIn(100, 110))) {
            old.uninstall();
            settle();
            release("1.1.0");
            awaitAnswer(110);
            service(BackendRuntime.class).rollback("demo");
        }

        assertThat(consumer.getAsInt()).isEqualTo(100);
        assertThat(serviceOf(context.getBundle()).getProperty("version")).isEqualTo(new Version(1, 0, 0));
        assertThat(unregistered).isEmpty();
    }

    @Test
    public void consumerThatStartsBeforeTheReleasedLibraryGetsThat() throws Exception {
        Bundle old = release("1.1.0");
        settle();
        old.uninstall();
        Bundle next = context.installBundle(
                "next", library(BundleJar.of(DemoBackend.class), "1.0.0").open());
        context.getBundle(0).adapt(FrameworkWiring.class).resolveBundles(List.of(next));

        startConsumer();
        next.start();

        assertThat(journal).containsExactly("activated with 100");
    }

    @Test
    public void bundleThatHoldsBothGetsItsOwnNewLibrary() throws Exception {
        Bundle both = start(library(BundleJar.of(OwnConsumer.class), "1.0.0"));
        await("its component").until(() -> !journal.isEmpty());

        both.update(library(BundleJar.of(OwnConsumer.class), "1.0.1").open());

        assertThat(journal).containsExactly("activated with 100", "activated with 101");
        assertThat(serviceOf(both).getProperty("version")).isEqualTo(new Version(3, 1, 0));
        assertThat(both.getHeaders().get("Provide-Capability")).contains("version:Version=\"3.1");
    }

    @Test
    public void eachConsumerGetsWhatItWasWiredToAndTheSecondVersionGoesWithItsConsumers() throws Exception {
        for (String version : List.of("1.0.0", "2.0.0")) {
            start(library(new BundleJar("plain"), version)
                    .header("Provide-Capability", "berth.backend;name=demo;version:Version=${Bundle-Version}"));
        }
        Bundle newer = wired("newer", "(version>=2)");
        assertThat(listed()).containsExactly("demo");

        Bundle older = wired("older", "(!(version>=2))");
        Bundle exact = wired("exact", "(version=1.0.0)");

        assertThat(bindFor(newer).answer()).isEqualTo(200);
        assertThat(bindFor(older).answer()).isEqualTo(100);
        assertThat(bindFor(exact).answer()).isEqualTo(100);
        assertThat(bindFor(context.getBundle()).answer()).isEqualTo(200);
        BundleContext own = older.getBundleContext();
        assertThat(own.getService(own.getServiceReference(BackendRuntime.class))
                        .lookup("demo")
                        .orElseThrow()
                        .bind(Answers.class)
                        .answer())
                .isEqualTo(100);
        assertThat(listed()).as("the two that need 1.0.0 share it").containsExactly("demo", "demo@[0,2)");

        Answers staying = bindFor(exact);
        try (Traffic traffic =
                Traffic.start(1, () -> assertThat(staying.answer()).isEqualTo(100))) {
            older.stop();
            await("the other to take over").until(() -> !listed().contains("demo@[0,2)"));
            settle();
        }
        exact.stop();
        await("the second version to go").until(() -> listed().equals(List.of("demo")));
    }

    @Test
    public void consumerStaysInItsRangeWhileOthersMoveOnAndADropInOverridesAll() throws Exception {
        release("1.0.0");
        startConsumer();
        start(BundleJar.of(RangedConsumer.class));
        LongSupplier ranged = service(LongSupplier.class);

        try (Traffic traffic =
                Traffic.start(2, () -> assertThat(ranged.getAsLong()).isIn(100L, 120L, 7L))) {
            release("2.0.0");
            awaitAnswer(200);
            release("1.2.0");
            await("the later version in its range").until(() -> ranged.getAsLong() == 120);

            Fixture.answering(7, dropIn());
            awaitAnswer(7);
            await("the drop-in").until(() -> ranged.getAsLong() == 7);
        }

        assertThat(unregistered).isEmpty();
        assertThat(journal).containsOnlyOnce("ranged activated with 100").hasSize(2);
    }

    @Test
    public void releaseWithTheSameLibraryChangesOnlyTheVersion() throws Exception {
        Bundle carrier = release("1.0.0");
        settle();

        carrier.update(library(BundleJar.of(DemoBackend.class), "1.0.0")
                .header("Bundle-Version", "1.0.1")
                .open());
        settle();

        assertThat(serviceOf(carrier).getProperty("version")).isEqualTo(new Version(1, 0, 1));
        assertThat(serviceOf(carrier).getProperty(BackendProvider.GENERATION)).isEqualTo(1L);
    }

    @Test
    public void brokenReleaseKeepsItsPredecessorAndNotAnOlderOrTheMachinesLibrary() throws Exception {
        Fixture.answering(9, prefix.resolve("lib/libdemo.so"));
        release("1.0.0");
        Bundle old = release("2.0.0");
        startConsumer();
        IntSupplier consumer = awaitAnswer(200);

        old.uninstall();
        Bundle broken = start(library(BundleJar.of(DemoBackend.class), "2.1.0")
                .file("libdemo.so", Files.writeString(work.resolve("broken"), "text")));
        settle();

        log.expectWarning("is text");
        assertThat(consumer.getAsInt()).isEqualTo(200);
        assertThat(service(BackendRuntime.class).status("demo").versions)
                .filteredOn(each -> each.failure != null)
                .extracting(each -> each.bundle)
                .containsExactly(broken.getBundleId());
    }

    @Test
    public void consumerThatStartsBeforeALibraryThatIsAddedGetsThat() throws Exception {
        release("1.0.0");
        settle();
        Bundle added = context.installBundle(
                "added", library(BundleJar.of(DemoBackend.class), "2.0.0").open());
        context.getBundle(0).adapt(FrameworkWiring.class).resolveBundles(List.of(added));

        startConsumer();

        assertThat(journal).containsExactly("activated with 200");
    }

    @Test
    public void rollbackTakesADropInFromARangeAndLeavesItItsOwnFix() throws Exception {
        release("1.0.0");
        start(BundleJar.of(RangedConsumer.class));
        LongSupplier ranged = service(LongSupplier.class);
        BackendRuntime runtime = service(BackendRuntime.class);
        release("2.0.0");
        settle();
        release("1.0.1");
        settle();

        runtime.rollback("demo");
        settle();
        assertThat(runtime.status("demo").version).isEqualTo("1.0.0");
        assertThat(ranged.getAsLong()).isEqualTo(101);

        runtime.reload("demo");
        settle();
        Fixture.answering(7, dropIn());
        await("the drop-in").until(() -> ranged.getAsLong() == 7);
        // The range may have loaded it before the name alone has.
        settle();
        runtime.rollback("demo");
        settle();
        assertThat(ranged.getAsLong()).isEqualTo(101);
    }

    @Test
    public void consumerWaitsForTheBundleThatItIsWiredTo() throws Exception {
        Bundle wiredTo = start(library(new BundleJar("plain"), "1.1.0")
                .header("Provide-Capability", "berth.backend;name=demo;version:Version=1.1"));
        Bundle consumer = wired("consumer", "(version>=1)");
        Answers answers = bindFor(consumer);
        release("1.0.0");

        Set<Integer> seen = new HashSet<>();
        wiredTo.stop();
        await("the withdrawal").until(() -> catchThrowable(() -> seen.add(answers.answer())) != null);
        assertThat(seen).doesNotContain(100);
        wiredTo.start();
        settle();

        assertThat(answers.answer()).isEqualTo(110);
    }

    @Test
    public void versionCanBeNamed() throws Exception {
        release("1.0.0");
        release("2.0.0");
        settle();
        BackendRuntime runtime = service(BackendRuntime.class);

        assertThat(runtime.await("demo@1", Waiting.LIMIT).bind(Answers.class).answer())
                .isEqualTo(100);
        assertThat(runtime.status("demo@1.0.0").version).isEqualTo("1.0.0");
        assertThat(runtime.status("demo").versions)
                .extracting(each -> each.version + each.serves)
                .containsExactly("2.0.0[demo]", "1.0.0[demo@[1,2)]");
        runtime.awaitSettled("demo@3", Waiting.LIMIT);
        assertThat(runtime.status("demo@3").reason).contains("no such version");
    }

    @Test
    public void bindingAndItsStepsResumeAfterAWithdrawalUntilTheirBundleStops() throws Exception {
        Bundle carrier = release("1.0.0");
        settle();
        Bundle consumer = wired("consumer", "");
        BackendProvider provider = consumer.getBundleContext().getService(serviceOf(consumer));
        Answers answers = provider.bind(Answers.class);
        provider.prepare(
                lease -> journal.add("prepared " + lease.bind(Answers.class).answer()));

        for (int round = 1; round <= 2; round++) {
            carrier.stop();
            await("the withdrawal")
                    .untilAsserted(() -> assertThatThrownBy(answers::answer).hasMessageContaining("was withdrawn"));
            carrier.start();
            settle();

            assertThat(answers.answer()).isEqualTo(100);
            assertThat(journal).hasSize(1 + round);
        }
        release("1.1.0");
        await("the upgrade").until(() -> answers.answer() == 110);
        assertThat(journal).endsWith("prepared 110");

        consumer.stop();
        assertThatThrownBy(answers::answer).isInstanceOf(BackendUnavailableException.class);
    }
}
