package io.berth.bench.whole;

import io.berth.api.dto.ClientDTO;
import io.berth.bench.rig.Bundles;
import io.berth.bench.rig.Pair;
import io.berth.bench.rig.Scenario;
import io.berth.bench.rig.Site;
import io.berth.bench.rig.Timing;
import io.berth.embedded.Berth;
import java.io.ByteArrayInputStream;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;
import org.osgi.framework.Bundle;

/**
 * Times one JNI bundle under several names: as a client, as a stateless client, and on its own {@code Bundle-NativeCode}. Where
 * the JVM places a compiled loop changes its time by more than the target allows, so each is installed several times.
 */
public final class ClientCalls implements Scenario {
    public static final String PINNED = "pinned";
    public static final String STATELESS = "stateless";
    public static final String BESIDE = "/beside";

    private static final int COPIES = 7;
    private static final int WARM_UP_ROUNDS = 100;

    @Override
    public void measure(List<String> arguments, Map<String, Double> figures) throws Exception {
        Site site = Site.empty();
        site.install(Site.library("jni1"), site.prefix().resolve("lib/libjni.so"));
        Berth.Builder builder = site.builder().bundle(Site.BUILT.resolve("bundles/berth-clients.jar"));
        for (String backend : List.of(PINNED, STATELESS)) {
            builder.declare(
                    backend,
                    Map.of(
                            "library", "jni",
                            "clients", String.join(",", namesOf(backend)),
                            "stateless", Boolean.toString(backend.equals(STATELESS))));
        }
        try (Berth berth = builder.start()) {
            List<DoubleSupplier> plain = install(berth, "plain");
            for (String backend : List.of(PINNED, STATELESS)) {
                List<DoubleSupplier> clients = install(berth, backend);
                berth.runtime().awaitSettled(Duration.ofMinutes(2));
                if (berth.runtime().status(backend).clients.stream()
                        .anyMatch(client -> client.state != ClientDTO.State.CURRENT)) {
                    throw new IllegalStateException(
                            berth.runtime().status(backend).toString());
                }
                Pair median = Pair.median(IntStream.range(0, COPIES).mapToObj(i -> {
                    Pair.inTurns(WARM_UP_ROUNDS, clients.get(i), plain.get(i));
                    return Pair.inTurns(Timing.QUICK ? 21 : 301, clients.get(i), plain.get(i));
                }));
                figures.put(backend, median.ours());
                figures.put(backend + BESIDE, median.theirs());
            }
        }
    }

    private static List<String> namesOf(String kind) {
        return IntStream.range(0, COPIES).mapToObj(i -> kind + i).toList();
    }

    private static List<DoubleSupplier> install(Berth berth, String kind) throws Exception {
        List<DoubleSupplier> copies = new ArrayList<>();
        for (String name : namesOf(kind)) {
            byte[] jar = Bundles.of(
                    name,
                    Map.of("Bundle-NativeCode", "libjni.so;osname=Linux"),
                    List.of(JniClient.class),
                    Map.of("libjni.so", Files.readAllBytes(Site.library("jni1"))));
            Bundle bundle = Site.framework(berth).installBundle(name, new ByteArrayInputStream(jar));
            bundle.start();
            copies.add((DoubleSupplier)
                    bundle.loadClass(JniClient.class.getName()).getConstructor().newInstance());
        }
        return copies;
    }
}
