package io.berth.itest.rig;

import static io.berth.itest.rig.Waiting.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.berth.api.BackendProvider;
import io.berth.api.BackendRuntime;
import io.berth.api.BackendUnavailableException;
import io.berth.itest.bundles.AnswerConsumer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import javax.inject.Inject;
import org.junit.After;
import org.junit.Before;
import org.junit.Rule;
import org.junit.rules.TemporaryFolder;
import org.junit.runner.RunWith;
import org.ops4j.pax.exam.Configuration;
import org.ops4j.pax.exam.Option;
import org.ops4j.pax.exam.junit.PaxExam;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.ServiceEvent;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.wiring.FrameworkWiring;

/** Gives each test a new framework in which Berth watches an empty prefix. A warning that it does not expect fails it. */
@RunWith(PaxExam.class)
public abstract class InFramework {
    /** Longer than any wait, so a withdrawal that a test sees has not waited for it. */
    private static final String LONG_GRACE = "10m";

    @Rule
    public final TemporaryFolder temporary = new TemporaryFolder();

    @Inject
    protected BundleContext context;

    /** What the components under test have told of their lives. */
    protected final List<String> journal = new CopyOnWriteArrayList<>();

    /** The name of each backend whose service was unregistered. */
    protected final List<Object> unregistered = new CopyOnWriteArrayList<>();

    protected Path work;
    protected Path prefix;
    protected LogWatch log;
    protected Bundle berth;

    @Configuration
    public Option[] provision() {
        return new Option[] {Provisioning.base(), Provisioning.configurationAdmin()};
    }

    @Before
    public void startBerth() throws Exception {
        assertThat(context.getBundle(0).getClass().getName().toLowerCase(Locale.ROOT))
                .contains(Provisioning.framework());
        work = temporary.getRoot().toPath().toRealPath();
        prefix = Files.createDirectory(work.resolve("prefix"));
        log = new LogWatch(context);
        Consumer<String> writer = journal::add;
        context.registerService(Consumer.class.getName(), writer, null);
        context.addServiceListener(
                event -> {
                    if (event.getType() == ServiceEvent.UNREGISTERING) {
                        unregistered.add(event.getServiceReference().getProperty(BackendProvider.NAME));
                    }
                },
                "(" + Constants.OBJECTCLASS + "=" + BackendProvider.class.getName() + ")");
        beforeBerthStarts();
        berth = context.installBundle(Provisioning.locationOf("berth-impl"));
        berth.start();
    }

    protected void beforeBerthStarts() throws IOException {
        configure(Map.of());
    }

    @After
    public void stopBerth() throws Exception {
        try {
            berth.stop();
        } finally {
            log.close();
        }
    }

    protected Configurations configurations() {
        return new Configurations(context);
    }

    /** Replaces Berth's settings with those of these tests, and the given ones over them. */
    protected void configure(Map<String, Object> overrides) throws IOException {
        Map<String, Object> values =
                new HashMap<>(Map.of("prefixes", prefix.toString(), "settle", "10ms", "grace", LONG_GRACE));
        values.putAll(overrides);
        configurations().setRuntime(values);
    }

    protected Bundle start(BundleJar jar) throws Exception {
        Bundle bundle = context.installBundle(jar.location(), jar.open());
        bundle.start();
        return bundle;
    }

    protected void refresh(Bundle bundle) throws InterruptedException {
        CountDownLatch done = new CountDownLatch(1);
        context.getBundle(0).adapt(FrameworkWiring.class).refreshBundles(List.of(bundle), event -> done.countDown());
        assertThat(done.await(Waiting.LIMIT.toSeconds(), TimeUnit.SECONDS))
                .as("the refresh of %s ends", bundle)
                .isTrue();
    }

    /** Copies a file beside its target, and renames it into place. */
    protected static void install(Path file, Path target) throws IOException {
        Path draft = Files.createDirectories(target.getParent()).resolve(".draft");
        Files.move(Files.copy(file, draft), target, StandardCopyOption.ATOMIC_MOVE);
    }

    protected Path dropIn() {
        return prefix.resolve("lib/berth/libberth_demo.so");
    }

    protected <T> T service(Class<T> type) {
        ServiceReference<T> reference =
                await("a service of " + type).until(() -> context.getServiceReference(type), Objects::nonNull);
        return context.getService(reference);
    }

    /** Waits until Berth has acted on everything that it has been told. */
    protected void settle() throws InterruptedException {
        assertThat(service(BackendRuntime.class).awaitSettled(Waiting.LIMIT))
                .as("Berth settles")
                .isTrue();
    }

    protected Bundle startConsumer() throws Exception {
        return start(BundleJar.of(AnswerConsumer.class));
    }

    /** Returns the consumer, once it gets this answer from its backend. */
    protected IntSupplier awaitAnswer(int expected) {
        IntSupplier consumer = service(IntSupplier.class);
        await("the answer " + expected)
                .untilAsserted(() -> assertThat(consumer.getAsInt()).isEqualTo(expected));
        return consumer;
    }

    /** Waits until the consumer has been deactivated and its binding refuses calls. */
    protected void awaitLoss(IntSupplier consumer) {
        await("the backend to be withdrawn")
                .untilAsserted(() -> assertThatThrownBy(consumer::getAsInt)
                        .isInstanceOf(BackendUnavailableException.class)
                        .hasMessageContaining("backend demo was withdrawn"));
        assertThat(context.getServiceReference(IntSupplier.class)).isNull();
        assertThat(unregistered).contains("demo");
    }
}
