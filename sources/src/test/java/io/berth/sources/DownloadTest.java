package io.berth.sources;

import static io.berth.sources.Samples.download;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import io.berth.api.source.Progress;
import io.berth.api.source.Progress.Step;
import io.berth.fixtures.Shell;
import io.berth.sources.support.Checksums;
import io.berth.sources.support.Limits;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DownloadTest extends Workbench {
    @AutoClose
    private final Site site = new Site();

    private Path archive;

    @BeforeEach
    void pack() {
        archive = Samples.archive(root, "acme", "seq 9000 > lib/libx.so");
    }

    @Test
    void followsRedirectsAndTellsProgress() throws Exception {
        site.put("/files/é 1.tgz", Site.file(archive));
        site.put("/files/latest", Site.redirect("%C3%A9 1.tgz"));
        String start = site.put("/é", Site.redirect(site.address("/files/latest")));

        assertThat(install(download(start, archive)).files()).containsExactly("lib/libx.so");
        assertThat(progress).contains(new Progress(Step.DOWNLOADING, 0, Files.size(archive)));
        assertThat(progress.stream().map(Progress::step).distinct())
                .containsExactly(Step.DOWNLOADING, Step.UNPACKING, Step.INSTALLING);
    }

    @ParameterizedTest
    @CsvSource({"?token=1, /d/a.tgz?token=1", "/é.tgz, /%C3%A9.tgz", "../../b.tgz, /b.tgz"})
    void locationIsResolvedAsCurlDoes(String location, String next) throws Exception {
        String bytes = new String(location.getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1);
        site.put("/é.tgz", Site.file(archive));
        site.put("/b.tgz", Site.file(archive));
        String start = site.put(
                "/d/a.tgz",
                exchange -> (site.requests.size() == 1 ? Site.redirect(bytes) : Site.file(archive)).handle(exchange));

        install(download(start + "?first", archive));

        assertThat(site.requests).extracting("uri").containsExactly("/d/a.tgz?first", next);
    }

    @Test
    void waitsForAsLongAsTheServerAsks() throws Exception {
        List<Instant> times = new CopyOnWriteArrayList<>();
        String address = site.put("/a", exchange -> {
            times.add(Instant.now());
            (times.size() == 1 ? Site.busy("1") : Site.file(archive)).handle(exchange);
        });

        install(download(address, archive));

        assertThat(Duration.between(times.get(0), times.get(1))).isGreaterThanOrEqualTo(Duration.ofSeconds(1));
    }

    @ParameterizedTest
    @ValueSource(strings = {"3600", "Fri, 31 Dec 2100 23:59:59 GMT"})
    void pausePastTheLimitIsRefusedAtOnce(String retryAfter) throws IOException {
        assertThat(refusal(download(site.put("/a", Site.busy(retryAfter)), archive)))
                .hasMessageContaining("HTTP 429 and asks for a pause of");
        assertThat(site.requests).hasSize(1);
    }

    @Test
    void credentialsGoToTheirServerAloneAndAreKeptNowhere() throws Exception {
        try (Site mirror = new Site()) {
            site.put("/second", Site.redirect(mirror.put("/a", Site.file(archive))));
            String start = site.put("/first", Site.redirect(site.address("/second")));

            install(download(start.replace("//", "//me:s3cret%40@") + "?token=s3cret", archive));

            assertThat(site.requests)
                    .extracting("authorization")
                    .containsExactly("Basic bWU6czNjcmV0QA==", "Basic bWU6czNjcmV0QA==");
            assertThat(mirror.requests).containsExactly(new Site.Request("/a", null));
        }
        assertThat(prefix.resolve(".berth/installed.properties")).content().doesNotContain("s3cret");
    }

    @Test
    void failuresHideCredentials() throws IOException {
        site.put("/denied", Site.status(403));
        site.put("/broken", Site.redirect("nowhere://s3cret@host/"));
        for (String path : new String[] {"/absent", "/denied", "/broken"}) {
            String address = site.address(path).replace("//", "//me:s3cret@") + "?token=s3cret";
            assertThat(refusal(download(address, archive)))
                    .hasMessageNotContaining("s3cret")
                    .hasNoCause();
        }
    }

    @Test
    void notFoundIsNotTriedAgain() throws IOException {
        assertThat(refusal(download(site.address("/absent"), archive))).hasMessageContaining("HTTP 404, not found");
        assertThat(site.requests).hasSize(1);
    }

    @Test
    void wrongChecksumTellsTheRightOne() throws IOException {
        assertThat(refusal("url://" + site.put("/a", Site.file(archive)) + "#sha256=" + "0".repeat(64)))
                .hasMessageContainingAll("wrong checksum", Checksums.of(archive));
        assertThat(refusal("src_file://" + archive + "#sha256=" + "0".repeat(64)))
                .hasMessageContaining("wrong checksum");
    }

    @Test
    void loginPageIsCalledThat() throws IOException {
        Path page = Files.writeString(root.resolve("page"), "\n <!DOCTYPE html>\n<html>Sign in</html>");

        assertThat(refusal(download(site.put("/a.tgz", Site.file(page)), archive)))
                .hasMessageContaining("is an HTML page");
    }

    @Test
    void outlastsABusyServerAndACutConnection() throws Exception {
        String address = site.put(
                "/a",
                exchange -> Map.of(1, Site.status(503), 2, Site.cut(archive))
                        .getOrDefault(site.requests.size(), Site.file(archive))
                        .handle(exchange));

        assertThat(install(download(address, archive)).files()).containsExactly("lib/libx.so");
        assertThat(site.requests).hasSize(3);
    }

    @Test
    void givesUpOnASilentServer() throws IOException {
        installer = new Installer(new Limits(1 << 20, 10, Duration.ofMillis(50), Duration.ofMinutes(1)));
        String address = site.put("/a", Site.heldBy(new CountDownLatch(1), Site.file(archive)));

        assertThat(refusal(download(address, archive))).hasMessageContaining("in 3 tries: the server was silent");
    }

    @Test
    void refusesALargeDownloadByItsHeader() throws IOException {
        String address = site.put("/a", exchange -> {
            exchange.sendResponseHeaders(200, 17L << 30);
            exchange.getResponseBody().flush();
        });

        assertThat(refusal(download(address, archive))).hasMessageContaining("limit of 16384 MiB");
    }

    @Test
    void redirectLeadsNeitherInACircleNorToAFile() throws IOException {
        assertThat(refusal(download(site.put("/loop", Site.redirect("/loop")), archive)))
                .hasMessageContaining("more than 10 times");
        assertThat(refusal(download(site.put("/file", Site.redirect("file:" + archive)), archive)))
                .hasMessageContaining("only http and https");
    }

    @Test
    void takesAnyUrlThatTheJvmCanOpen() throws Exception {
        assertThat(refusal("url://mvn:org.example/acme/1")).hasMessageContaining("mvn: needs Karaf");
        assertThat(refusal("url://")).hasMessageContaining("give a URL");
        assertThat(install("url://" + archive.toUri()).files()).containsExactly("lib/libx.so");
    }

    @Test
    void goesThroughTheJvmsProxy() throws Exception {
        try (Site proxy = new Site()) {
            proxy.put("/a", Site.file(archive));
            Map<String, String> settings = Map.of(
                    "http.proxyHost", "127.0.0.1", "http.proxyPort", "" + proxy.port(), "http.nonProxyHosts", "");
            System.getProperties().putAll(settings);
            try {
                install(download(site.address("/a"), archive));
            } finally {
                settings.keySet().forEach(System::clearProperty);
            }
            assertThat(proxy.requests).extracting("uri").containsExactly(site.address("/a"));
            assertThat(site.requests).isEmpty();
        }
    }

    @Test
    void httpsNeedsATrustedCertificateAndNoChecksumUnlessItLeadsToHttp() throws Exception {
        SSLContext tls = selfSigned();
        HttpsServer server = HttpsServer.create(Site.anyPort(), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(tls));
        SSLSocketFactory usual = HttpsURLConnection.getDefaultSSLSocketFactory();
        try (Site secure = new Site(server)) {
            String direct = "url://" + secure.put("/a", Site.file(archive)).replace("http", "https");
            secure.put("/down", Site.redirect(site.put("/a", Site.file(archive))));
            assertThat(refusal(direct)).hasMessageContaining("trust store");

            HttpsURLConnection.setDefaultSSLSocketFactory(tls.getSocketFactory());
            assertThat(refusal(direct.replace("/a", "/down"))).hasMessageContaining("redirected to plain HTTP");
            assertThat(install(direct).files()).containsExactly("lib/libx.so");
        } finally {
            HttpsURLConnection.setDefaultSSLSocketFactory(usual);
        }
    }

    private SSLContext selfSigned() throws Exception {
        Shell.sh(
                root,
                Path.of(System.getProperty("java.home"), "bin/keytool")
                        + " -genkeypair -keyalg EC -dname CN=test -ext san=ip:127.0.0.1 -keystore keys -storepass password");
        char[] password = "password".toCharArray();
        KeyStore store = KeyStore.getInstance(root.resolve("keys").toFile(), password);
        KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
        keys.init(store, password);
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(store);
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        return tls;
    }
}
