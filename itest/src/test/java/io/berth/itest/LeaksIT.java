package io.berth.itest;

import static io.berth.itest.rig.Waiting.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.fixtures.Fixture;
import io.berth.fixtures.Rounds;
import io.berth.itest.bundles.ThoroughConsumer;
import io.berth.itest.rig.BundleJar;
import io.berth.itest.rig.Footprint;
import io.berth.itest.rig.InFramework;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import org.junit.Before;
import org.junit.Test;
import org.osgi.framework.Bundle;
import org.osgi.framework.wiring.BundleWiring;

/** What is left when Berth or a consumer has gone. */
public class LeaksIT extends InFramework {
    private static final int ROUNDS = Rounds.of(5, 50);

    private Bundle consumer;

    @Before
    public void startThoroughConsumer() throws Exception {
        Fixture.build("thorough.c", dropIn(), "-DANSWER=4", "-pthread");
        consumer = start(BundleJar.of(ThoroughConsumer.class));
        exercise();
    }

    @Test
    public void refreshingBerthLeavesNothingBehind() throws Exception {
        refreshRepeatedly(berth);
    }

    @Test
    public void refreshingAConsumerLeavesNothingBehind() throws Exception {
        refreshRepeatedly(consumer);

        assertThat(unregistered).isEmpty();
    }

    @Test
    public void stoppingBerthLeavesNoThreadServiceOrMapping() throws Exception {
        String cache = berth.getDataFile("cache").getCanonicalPath();
        assertThat(Files.readString(Path.of("/proc/self/maps"))).contains(cache);
        assertThat(Footprint.now().threads()).contains("berth-reconciler");

        berth.stop();

        assertThat(unregistered).containsExactly("demo");
        assertThat(context.getAllServiceReferences(null, "(objectClass=io.berth.*)"))
                .isNull();
        assertThat(Files.readString(Path.of("/proc/self/maps"))).doesNotContain(cache);
        await("its threads to end")
                .untilAsserted(() -> assertThat(Footprint.now().threads())
                        .noneMatch(name -> name.startsWith("berth-") || name.equals("FileSystemWatchService")));
    }

    private void refreshRepeatedly(Bundle bundle) throws Exception {
        List<WeakReference<ClassLoader>> loaders = new ArrayList<>();
        // The framework starts threads of its own for its first refresh.
        loaders.add(refreshAndExercise(bundle));
        Footprint before = Footprint.now();

        for (int round = 0; round < ROUNDS; round++) {
            loaders.add(refreshAndExercise(bundle));
        }

        await("every old class loader to be collected")
                .pollInterval(Duration.ofMillis(200))
                .untilAsserted(() -> {
                    System.gc();
                    assertThat(IntStream.range(0, loaders.size())
                                    .filter(i -> !loaders.get(i).refersTo(null)))
                            .as("the rounds whose loader lives")
                            .isEmpty();
                });
        await("threads and descriptors to be as before")
                .untilAsserted(() -> assertThat(Footprint.now().beyond(before)).isEmpty());
    }

    /** Returns the class loader that the bundle had before. */
    private WeakReference<ClassLoader> refreshAndExercise(Bundle bundle) throws InterruptedException {
        WeakReference<ClassLoader> old =
                new WeakReference<>(bundle.adapt(BundleWiring.class).getClassLoader());
        refresh(bundle);
        exercise();
        return old;
    }

    private void exercise() {
        assertThat(service(IntSupplier.class).getAsInt()).isEqualTo(41);
    }
}
