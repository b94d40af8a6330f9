package io.berth.tools.itest;

import static org.assertj.core.api.Assertions.assertThat;

import aQute.bnd.osgi.Builder;
import com.google.gson.JsonParser;
import com.sun.net.httpserver.HttpServer;
import io.berth.fixtures.Blas;
import io.berth.fixtures.Fixture;
import io.berth.fixtures.Released;
import io.berth.fixtures.Shell;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.osgi.service.component.annotations.Component;

/** What users built and stored with the last release works on this runtime. Both run in one home, with one cache. */
class CompatibilityIT {
    private static final String ANSWER = "int answer(void)";

    private static Path release;

    private Account user;
    private Path prefix;

    @BeforeAll
    static void buildTheRelease() {
        release = Released.tree(Account.CHECKOUT);
    }

    @BeforeEach
    void makeAccount(@TempDir Path home) throws IOException {
        user = new Account(home);
        prefix = home.resolve(".local");
    }

    @Test
    void releasedConsumerSurvivesAnUpgradeOfItsLibrary() throws IOException {
        Path dropIn = Files.createDirectories(prefix.resolve("lib/berth")).resolve("libblas.so");
        Path consumer = release.resolve("examples/consumer/target/consumer.jar");
        try (Program berth = user.startBerth("run", "--no-shell", "--set", "only=blas", "--bundle", consumer)) {
            berth.awaitOut("solver: on generation 1");

            Files.copy(Blas.BLIS.library(), dropIn);

            berth.awaitOut("solver: on generation 2");
            assertThat(berth.signal("TERM").quietOutput()).contains(" calls, 0 failed or wrong");
        }
    }

    @Test
    void installedBackendConformsAndIsRemovedByItsRecord() {
        user.environment.put(
                "CMAKE_PREFIX_PATH", release.resolve("api/src/main").toString());
        released("install", "src_dir://" + release.resolve("examples/backend") + "#name=scale", "--into", prefix);
        String record = released("install", "--list", "--json", "--into", prefix);

        assertThat(user.berth("verify", "scale").quietOutput()).contains("scale conforms");
        Map<String, ?> listed = onlyObjectIn(
                user.berth("install", "--list", "--json", "--into", prefix).quietOutput());
        assertThat(Map.<String, Object>copyOf(listed)).containsAllEntriesOf(onlyObjectIn(record));

        user.berth("install", "--remove", "scale", "--into", prefix).quietOutput();
        assertThat(prefix.resolve("lib/berth/libberth_scale.so")).doesNotExist();
    }

    @Test
    void declarationsMeanWhatTheyDid() throws IOException {
        Path library = Fixture.answering(42, prefix.resolve("lib/libacme.so.3"));
        Path declarations = Files.createDirectories(prefix.resolve("lib/berth"));
        Files.writeString(declarations.resolve("local.properties"), """
                library = absent, acme
                variables = ACME_HOME
                symbols = answer
                optional = true
                shared = libz.so.1
                init = answer
                fini = answer
                load = lazy
                swap = manual
                unload = never
                sha256 = %s
                """.formatted(sha256(library)));
        Files.writeString(declarations.resolve("isolated.properties"), """
                library = lib/libacme.so.3
                isolation = process
                environment = ACME_MODE=fast
                stack = 16m
                call.timeout = 1m
                restart.wait = 30s
                """);
        Files.writeString(declarations.resolve("alias.properties"), "backends = local, isolated\n");

        for (String name : List.of("alias", "isolated")) {
            assertThat(released("call", name, ANSWER)).isEqualTo("42\n");
            assertThat(user.berth("call", name, ANSWER).quietOutput()).isEqualTo("42\n");
        }
    }

    @Test
    void cachedSourceServesWithoutItsServer() throws IOException {
        Fixture.answering(42, user.home.resolve("demo-1/lib/berth/libdemo.so"));
        Shell.sh(user.home, "tar czf demo.tar.gz demo-1");
        Path archive = user.home.resolve("demo.tar.gz");
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            exchange.sendResponseHeaders(200, Files.size(archive));
            Files.copy(archive, exchange.getResponseBody());
            exchange.close();
        });
        String source = "url://http://127.0.0.1:%d/demo.tar.gz#sha256=%s"
                .formatted(server.getAddress().getPort(), sha256(archive));
        server.start();
        try {
            assertThat(released("call", "--source", source, "demo", ANSWER)).isEqualTo("42\n");
        } finally {
            server.stop(0);
        }

        assertThat(user.berth("call", "--source", source, "demo", ANSWER).quietOutput())
                .isEqualTo("42\n");
    }

    @Test
    void carriedBackendServesTheWrappersOfTheReleaseAndOfItsSavedCatalogue() throws Exception {
        Path carried = Fixture.compile(
                "scale.c",
                Files.readString(release.resolve("examples/backend/scale.c")),
                user.home.resolve("carried/lib/berth/libberth_scale.so"),
                "-I" + release.resolve("api/src/main/include"));
        Files.writeString(
                user.home.resolve("scale.json"), released("describe", "scale", "--json", "--prefix", "carried"));
        Files.writeString(Files.createDirectories(user.home.resolve("backend")).resolve("package-info.java"), """
                @io.berth.api.annotation.ProvideBackend(name = "scale", library = "berth_scale")
                package backend;
                """);
        Path backend = bundle("backend", Released.api(release), "native/linux-x86-64/libberth_scale.so=" + carried);
        released("generate", "--catalogue", "scale.json", "--package", "before", "--out", "before");
        user.berth("generate", "--catalogue", "scale.json", "--package", "after", "--out", "after")
                .quietOutput();
        Path before = consumerOfWrappers("before", Released.api(release));
        Path after = consumerOfWrappers(
                "after",
                Account.CHECKOUT.resolve("api/target/berth-api-" + System.getProperty("berth.version") + ".jar"));

        try (Program berth = user.startBerth(
                "run",
                "--no-shell",
                "--set",
                "only=scale",
                "--bundle",
                backend,
                "--bundle",
                before,
                "--bundle",
                after)) {
            berth.awaitOut("before [3.0, 6.0]");
            berth.awaitOut("after [3.0, 6.0]");
            berth.signal("TERM").quietOutput();
        }
    }

    /** Runs the release's own command line, which must succeed, and returns its standard output. */
    private String released(Object... arguments) {
        Stream<Object> launcher =
                Stream.of("BERTH_JAR=" + release.resolve("bnd/target/berth.jar"), release.resolve("bnd/bin/berth"));
        return user.run("env", Stream.concat(launcher, Stream.of(arguments)).toArray())
                .quietOutput();
    }

    private Path consumerOfWrappers(String name, Path api) throws Exception {
        Files.writeString(user.home.resolve(name).resolve("Scaler.java"), """
                package %1$s;

                import io.berth.api.BackendProvider;
                import io.berth.api.op.Tensor;
                import org.osgi.service.component.annotations.*;

                @Component
                public class Scaler {
                    @Activate
                    public Scaler(@Reference(target = "(name=scale)") BackendProvider provider) {
                        ScaleOps ops = new ScaleOps(provider);
                        try (Tensor x = ops.tensors().of(new float[] {1, 2});
                                Tensor y = ops.scale(x, new ScaleOptions().factor(3))) {
                            System.out.println("%1$s " + java.util.Arrays.toString(y.toFloats()));
                        }
                    }
                }
                """.formatted(name));
        return bundle(name, api, "");
    }

    /** Builds a bundle from the sources in the directory of that name, as a user of this API would. */
    private Path bundle(String name, Path api, String resources) throws Exception {
        Path classes = Files.createDirectories(user.home.resolve(name + "-classes"));
        Path annotations = Path.of(Component.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        List<String> arguments = new ArrayList<>(List.of(
                "--release=17",
                "-nowarn",
                "-Xlint:none",
                "-d",
                classes.toString(),
                "-cp",
                api + File.pathSeparator + annotations));
        try (Stream<Path> files = Files.walk(user.home.resolve(name))) {
            files.filter(Files::isRegularFile).map(Path::toString).forEach(arguments::add);
        }
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments.toArray(String[]::new)))
                .isZero();

        Path jar = user.home.resolve(name + ".jar");
        try (Builder bnd = new Builder()) {
            bnd.setClasspath(new File[] {classes.toFile(), api.toFile(), annotations.toFile()});
            bnd.setBundleSymbolicName(name);
            bnd.setPrivatePackage(name);
            bnd.setIncludeResource(resources);
            bnd.build().write(jar.toFile());
            assertThat(bnd.getErrors()).isEmpty();
        }
        return jar;
    }

    private static Map<String, ?> onlyObjectIn(String json) {
        assertThat(JsonParser.parseString(json).getAsJsonArray()).hasSize(1);
        return JsonParser.parseString(json)
                .getAsJsonArray()
                .get(0)
                .getAsJsonObject()
                .asMap();
    }

    private static String sha256(Path file) {
        return Shell.run(file.getParent(), List.of("sha256sum", file.toString()))
                .substring(0, 64);
    }
}
