package io.berth.clients;

import static io.berth.clients.Site.CLIENT;
import static io.berth.clients.Site.SAMPLE;
import static io.berth.fixtures.PublishedClient.ZSTD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.berth.clients.sample.JnaSample;
import io.berth.clients.sample.JniSample;
import io.berth.fixtures.Rounds;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.osgi.framework.Bundle;

/** Refreshing a client leaves no class loader, descriptor, mapping or copy behind. */
class RefreshesIT {
    private Site site;

    @BeforeEach
    void start(@TempDir Path directory) throws Exception {
        site = new Site(directory);
    }

    @AfterEach
    void stop() {
        site.close();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void ofAJniClient(boolean stateless) throws Exception {
        site.putSample(1);
        site.declare(SAMPLE, "clients = " + CLIENT, "stateless = " + stateless);
        Bundle client = site.start(CLIENT, JniSample.class, Map.of(), Map.of());
        assertNoLeak(
                SAMPLE,
                "libsample.so",
                client,
                () -> assertThat(Site.ask(client, JniSample.class, "callBack")).isEqualTo(1));
    }

    @Test
    void ofAJnaClient() throws Exception {
        site.putSample(1);
        site.declare(SAMPLE, "clients = " + CLIENT);
        Bundle client = JnaClientIT.startClient(site, "jna.jar");
        assertNoLeak(SAMPLE, "libsample.so", client, () -> {
            // Direct mapping is left out: JNA keeps a global reference to each such method until it is unregistered.
            assertThat(Site.ask(client, JnaSample.class, "visit")).isEqualTo("40 21 1.0");
            assertThat(Site.ask(client, JnaSample.class, "function")).isEqualTo(1);
        });
    }

    @Test
    @Tag("long")
    void ofZstd() throws Exception {
        site.declare(ZSTD.backend, "clients = " + ZSTD.symbolicName);
        Bundle client = site.start(ZSTD.jars());
        assertNoLeak(ZSTD.backend, "libzstd-jni", client, () -> ZSTD.use(Site.loaderOf(client)));
    }

    private void assertNoLeak(String backend, String fileName, Bundle client, Runnable use) throws Exception {
        use.run();
        site.refresh(client);
        use.run();
        site.awaitOnlyTheActive(backend, fileName);
        long descriptors = descriptors();
        long copies = copies();

        List<WeakReference<ClassLoader>> loaders = new ArrayList<>();
        for (int i = 0; i < Rounds.of(6, 50); i++) {
            loaders.add(new WeakReference<>(Site.loaderOf(client)));
            site.refresh(client);
            use.run();
        }

        site.awaitOnlyTheActive(backend, fileName);
        await().atMost(Site.LIMIT)
                .pollInSameThread()
                .ignoreException(UncheckedIOException.class)
                .untilAsserted(() -> {
                    System.gc();
                    // JNA drops a collected callback, and with it the callback's class, only when it is next given one.
                    use.run();
                    assertThat(loaders).allMatch(loader -> loader.refersTo(null));
                    assertThat(descriptors()).isLessThanOrEqualTo(descriptors);
                    assertThat(site.runtime.status(backend).clients.get(0).staleLoaders)
                            .isZero();
                    assertThat(copies()).isLessThanOrEqualTo(copies);
                });
    }

    private long copies() throws IOException {
        try (Stream<Path> files = Files.walk(site.root.resolve("cache"))) {
            return files.filter(file -> file.endsWith("stub.so")).count();
        }
    }

    private static long descriptors() throws IOException {
        try (Stream<Path> open = Files.list(Path.of("/proc/self/fd"))) {
            return open.count();
        }
    }
}
