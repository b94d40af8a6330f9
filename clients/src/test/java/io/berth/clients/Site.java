package io.berth.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.berth.api.BackendRuntime;
import io.berth.api.dto.BackendDTO;
import io.berth.api.dto.GenerationDTO;
import io.berth.embedded.Berth;
import io.berth.fixtures.Fixture;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.wiring.BundleWiring;
import org.osgi.framework.wiring.FrameworkWiring;

/** Berth in Felix, with a prefix and a cache of its own. */
final class Site implements AutoCloseable {
    static final Duration LIMIT = Duration.ofSeconds(60);
    static final String SAMPLE = "sample";
    static final String CLIENT = "sample.client";

    private static final Map<List<String>, byte[]> BUILDS = new HashMap<>();

    final Path root;
    final BackendRuntime runtime;
    final BundleContext framework;
    private final Berth berth;

    Site(Path root) throws IOException, InterruptedException {
        this.root = root;
        Files.createDirectories(root.resolve("prefix/lib/berth"));
        berth = Berth.builder()
                .set("prefixes", root.resolve("prefix").toString())
                .set("cache", root.resolve("cache").toString())
                .set("settle", "20ms")
                .set("grace", "50ms")
                .set("only", "sample, zstd-jni, sqlitejdbc, udev")
                .start();
        runtime = berth.runtime();
        framework = FrameworkUtil.getBundle(runtime.getClass())
                .getBundleContext()
                .getBundle(0)
                .getBundleContext();
    }

    /** Returns a build of {@code sample.c}. */
    byte[] build(int version, String... flags) throws IOException {
        String jdk = System.getProperty("java.home");
        List<String> all = new ArrayList<>(
                List.of("-DVERSION=" + version, "-I" + jdk + "/include", "-I" + jdk + "/include/linux"));
        all.addAll(List.of(flags));
        if (!BUILDS.containsKey(all)) {
            String source = new String(resource("/io/berth/clients/sample.c"), StandardCharsets.UTF_8);
            Path built = Fixture.compile("sample.c", source, root.resolve("built.so"), all.toArray(String[]::new));
            BUILDS.put(all, Files.readAllBytes(built));
        }
        return BUILDS.get(all);
    }

    void declare(String backend, String... lines) throws IOException, InterruptedException {
        Files.write(root.resolve("prefix/lib/berth/" + backend + ".properties"), List.of(lines));
        settle(backend);
    }

    /** Writes over the file in place, as {@code cp} does. */
    void put(String backend, String fileName, byte[] library) throws IOException, InterruptedException {
        Files.write(root.resolve("prefix/lib").resolve(fileName), library);
        settle(backend);
    }

    void putSample(int version, String... flags) throws IOException, InterruptedException {
        put(SAMPLE, "libsample.so", build(version, flags));
    }

    void settle(String backend) throws InterruptedException {
        assertThat(runtime.awaitSettled(backend, LIMIT)).as("settled").isTrue();
    }

    void reload(String backend) throws InterruptedException {
        runtime.reload(backend);
        settle(backend);
    }

    BackendDTO status() {
        return runtime.status(SAMPLE);
    }

    Bundle start(List<Path> jars) throws BundleException {
        Bundle last = null;
        for (Path jar : jars) {
            last = framework.installBundle(jar.toUri().toString());
            last.start();
        }
        return last;
    }

    Bundle start(String name, Class<?> type, Map<String, String> headers, Map<String, byte[]> files)
            throws IOException, BundleException {
        Bundle bundle = framework.installBundle(name, jar(name, type, headers, files));
        bundle.start();
        return bundle;
    }

    static InputStream jar(String name, Class<?> type, Map<String, String> headers, Map<String, byte[]> files)
            throws IOException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().putValue("Bundle-ManifestVersion", "2");
        manifest.getMainAttributes().putValue("Bundle-SymbolicName", name);
        headers.forEach(manifest.getMainAttributes()::putValue);
        Map<String, byte[]> entries = new HashMap<>(files);
        for (Class<?> member : type.getNestMembers()) {
            String path = member.getName().replace('.', '/') + ".class";
            entries.put(path, resource("/" + path));
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JarOutputStream jar = new JarOutputStream(bytes, manifest)) {
            for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
                jar.putNextEntry(new JarEntry(entry.getKey()));
                jar.write(entry.getValue());
            }
        }
        return new ByteArrayInputStream(bytes.toByteArray());
    }

    private static byte[] resource(String name) throws IOException {
        try (InputStream in = Site.class.getResourceAsStream(name)) {
            return in.readAllBytes();
        }
    }

    Bundle bundle(String name) {
        return Stream.of(framework.getBundles())
                .filter(each -> name.equals(each.getSymbolicName()))
                .findFirst()
                .orElseThrow();
    }

    void refresh(Bundle bundle) throws InterruptedException {
        CountDownLatch done = new CountDownLatch(1);
        framework.getBundle().adapt(FrameworkWiring.class).refreshBundles(List.of(bundle), event -> done.countDown());
        assertThat(done.await(LIMIT.toSeconds(), TimeUnit.SECONDS)).isTrue();
    }

    static ClassLoader loaderOf(Bundle bundle) {
        return bundle.adapt(BundleWiring.class).getClassLoader();
    }

    static Object ask(Bundle bundle, Class<?> sample, String what) {
        return ask(bundle, sample, what, () -> {});
    }

    /** Asks the bundle's own copy of a sample class. */
    @SuppressWarnings("unchecked")
    static Object ask(Bundle bundle, Class<?> sample, String what, Runnable action) {
        try {
            Object own = bundle.loadClass(sample.getName()).getConstructor().newInstance();
            return ((BiFunction<String, Runnable, Object>) own).apply(what, action);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Returns the private copies that the process maps. */
    List<String> mapped(String fileName) throws IOException {
        return Files.readAllLines(Path.of("/proc/self/maps")).stream()
                .filter(line -> line.contains(root.resolve("cache").toString()) && line.contains(fileName))
                .map(line -> line.substring(line.indexOf('/')))
                .distinct()
                .toList();
    }

    /** Waits until the active generation is the only one that is left. */
    void awaitOnlyTheActive(String backend, String fileName) {
        await().atMost(LIMIT).pollInSameThread().untilAsserted(() -> {
            System.gc();
            assertThat(runtime.status(backend).generations)
                    .noneMatch(each -> each.state == GenerationDTO.State.DRAINING);
            assertThat(mapped(fileName)).hasSize(1);
        });
    }

    @Override
    public void close() {
        berth.close();
    }
}
