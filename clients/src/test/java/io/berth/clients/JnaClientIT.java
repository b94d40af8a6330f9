package io.berth.clients;

import static io.berth.clients.Site.CLIENT;
import static io.berth.clients.Site.SAMPLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.berth.api.BackendProvider;
import io.berth.api.BackendUnavailableException;
import io.berth.api.BindException;
import io.berth.api.Lease;
import io.berth.clients.sample.JnaSample;
import io.berth.fixtures.PublishedClient;
import io.berth.fixtures.Rounds;
import io.berth.fixtures.Traffic;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.osgi.framework.Bundle;

class JnaClientIT {
    private Site site;

    @BeforeEach
    void start(@TempDir Path directory) throws Exception {
        site = new Site(directory);
        site.putSample(1);
    }

    @AfterEach
    void stop() {
        site.close();
    }

    static Bundle startClient(Site site, String jna) throws Exception {
        site.start(List.of(PublishedClient.DOWNLOADS.resolve(jna)));
        return site.start(CLIENT, JnaSample.class, Map.of("Import-Package", "com.sun.jna,com.sun.jna.ptr"), Map.of());
    }

    static void assertAnswersAs(int version, Bundle client) {
        assertThat(List.of("version", "direct", "function", "visit", "other library"))
                .map(what -> Site.ask(client, JnaSample.class, what))
                .containsExactly(version, version, version, "40 21 " + version + ".0", 7);
    }

    @ParameterizedTest
    @ValueSource(strings = {"jna.jar", "jna-without-symbol-provider.jar"})
    void clientStaysOnItsGenerationUntilAReload(String jna) throws Exception {
        site.declare(SAMPLE, "clients = " + CLIENT);
        Bundle client = startClient(site, jna);
        assertThat(Site.ask(client, JnaSample.class, "version")).isEqualTo(1);

        site.putSample(2, "-DLACKS_EXPORT");
        assertThat(site.status().reason).contains("lacks plain_twice, which sample.client declares");
        site.putSample(3);
        assertAnswersAs(1, client);

        site.reload(SAMPLE);
        assertAnswersAs(3, client);
    }

    @Test
    void functionThatAClientHasHandedOutKeepsItsGeneration() throws Exception {
        site.declare(SAMPLE, "clients = " + CLIENT);
        Bundle client = startClient(site, "jna.jar");
        Object function = Site.ask(client, JnaSample.class, "function itself");
        WeakReference<ClassLoader> loader = new WeakReference<>(Site.loaderOf(client));

        site.putSample(3);
        site.reload(SAMPLE);
        System.gc();

        assertThat(loader.refersTo(null)).isFalse();
        assertThat(site.status().clients.get(0).staleLoaders).isOne();
        assertThat(function.getClass().getMethod("invokeInt", Object[].class).invoke(function, (Object) new Object[0]))
                .isEqualTo(1);
    }

    @Test
    void statelessClientFollowsEachSwapUnderLoad() throws Exception {
        site.declare(SAMPLE, "clients = " + CLIENT, "stateless = true");
        Bundle client = startClient(site, "jna.jar");
        try (Traffic traffic = Traffic.start(
                2,
                () -> assertThat((String) Site.ask(client, JnaSample.class, "visit"))
                        .startsWith("40 21 "))) {
            for (int i = 1; i <= Rounds.of(3, 100); i++) {
                site.putSample(1 + i % 2);
                assertAnswersAs(1 + i % 2, client);
            }
        }
        site.awaitOnlyTheActive(SAMPLE, "libsample.so");
    }

    @Test
    void interfaceOfJnasBindsOnALeaseInPlainJava() throws Exception {
        site.declare(SAMPLE, "library = sample");
        BackendProvider provider = site.runtime.await(SAMPLE, Site.LIMIT);
        assertThatThrownBy(() -> provider.bind(JnaSample.Api.class))
                .isInstanceOf(BindException.class)
                .hasMessageContaining("needs a lease");

        JnaSample.Api first;
        try (Lease lease = provider.acquire()) {
            first = lease.bind(JnaSample.Api.class);
            site.putSample(2, "-DLACKS_EXPORT");
            assertThat(site.status().reason).contains("lacks plain_twice");
            site.putSample(3);

            assertThat(first.visit(() -> {})).isEqualTo("40 21 1.0");
            assertThatThrownBy(first::in_no_build).isInstanceOf(UnsatisfiedLinkError.class);
            try (Lease next = provider.acquire()) {
                assertThat(next.bind(JnaSample.Api.class).plain_version()).isEqualTo(3);
            }
        }
        assertThatThrownBy(first::plain_version).isInstanceOf(BackendUnavailableException.class);
        site.awaitOnlyTheActive(SAMPLE, "libsample.so");
    }
}
