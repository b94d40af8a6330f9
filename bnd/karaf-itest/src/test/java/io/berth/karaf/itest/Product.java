package io.berth.karaf.itest;

import static org.assertj.core.api.Assertions.assertThat;

import aQute.bnd.osgi.Builder;
import aQute.bnd.osgi.EmbeddedResource;
import aQute.bnd.osgi.Jar;
import io.berth.api.BackendProvider;
import io.berth.fixtures.Fixture;
import io.berth.karaf.itest.acme.Caller;
import io.berth.karaf.itest.acme.CallingComponent;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.osgi.framework.VersionRange;

/** Builds the bundles and features of a product. Its library answers with its version's digits, such as 110 for 1.1.0. */
record Product(Path directory) {
    private static final String NATIVE = "native/linux-" + System.getProperty("os.arch") + "/";

    private static final String BLUEPRINT = """
            <blueprint xmlns="http://www.osgi.org/xmlns/blueprint/v1.0.0">
              <reference id="solver" interface="io.berth.api.BackendProvider" filter="(name=solver)"/>
              <bean id="caller" class="%s" destroy-method="stop"><argument ref="solver"/></bean>
            </blueprint>
            """.formatted(Caller.class.getName());

    /** The answer lies in a dependency. Some releases add a function, and the major one has another SONAME. */
    URI library(String version, boolean broken) throws Exception {
        int digits = Integer.parseInt(version.replace(".", ""));
        Path built = Files.createTempDirectory(directory, "build");
        Path part = Fixture.compile(
                "part.c",
                "int part(void) { return " + digits + "; }",
                built.resolve("libpart.so.1"),
                "-Wl,-soname,libpart.so.1");
        String file = "libsolver.so." + version.charAt(0);
        Path library = Fixture.compile(
                "solver.c",
                """
                int part(void);
                int answer(void) { return part(); }
                #if DIGITS >= 101
                int since101(void) { return 1; }
                #endif
                #if DIGITS >= 110
                int since110(void) { return 1; }
                #endif
                __attribute__((constructor)) static void start(void) { if (BROKEN) __builtin_abort(); }
                """,
                built.resolve(file),
                "-DDIGITS=" + digits,
                "-DBROKEN=" + (broken ? 1 : 0),
                "-Wl,-soname," + file,
                part.toString());
        return bundle(
                "acme.library",
                version,
                Map.of("Provide-Capability", "berth.backend;name=solver;version:Version=" + version),
                Map.of(NATIVE + file, Files.readAllBytes(library), NATIVE + "libpart.so.1", Files.readAllBytes(part)));
    }

    URI component(String name, String version, String requirement) throws Exception {
        return bundle(
                name,
                version,
                Map.of("Require-Capability", requirement),
                classes(Caller.class, CallingComponent.class));
    }

    URI blueprint(String name, String version, String requirement) throws Exception {
        Map<String, byte[]> files = classes(Caller.class);
        files.put("OSGI-INF/blueprint/caller.xml", BLUEPRINT.getBytes(StandardCharsets.UTF_8));
        return bundle(name, version, Map.of("Require-Capability", requirement), files);
    }

    /** Returns a requirement that the framework wires. */
    static String requiring(String range) {
        return "berth.backend;filter:=\"(&(name=solver)" + new VersionRange(range).toFilterString("version") + ")\"";
    }

    /** Returns a repository with one feature. */
    URI feature(String name, String version, String content, URI... bundles) throws IOException {
        String listed = Stream.of(bundles).map("<bundle>%s</bundle>"::formatted).collect(Collectors.joining());
        return Files.writeString(
                        directory.resolve(name + version + ".xml"), """
                <features xmlns="http://karaf.apache.org/xmlns/features/v1.6.0" name="%1$s-%2$s">
                  <feature name="%1$s" version="%2$s">%3$s</feature>
                </features>
                """.formatted(name, version, listed + content))
                .toUri();
    }

    private static Map<String, byte[]> classes(Class<?>... types) throws IOException {
        Map<String, byte[]> files = new HashMap<>();
        for (Class<?> member : Stream.of(types)
                .flatMap(type -> Stream.of(type.getNestMembers()))
                .toList()) {
            String path = member.getName().replace('.', '/') + ".class";
            files.put(path, Files.readAllBytes(Path.of("target/test-classes", path)));
        }
        return files;
    }

    private URI bundle(String name, String version, Map<String, String> headers, Map<String, byte[]> files)
            throws Exception {
        Path file = directory.resolve(name + "-" + version + ".jar");
        if (Files.exists(file)) {
            return file.toUri();
        }
        try (Builder builder = new Builder()) {
            Jar content = new Jar(name);
            files.forEach((path, bytes) -> content.putResource(path, new EmbeddedResource(bytes, 0)));
            builder.setJar(content);
            builder.setBundleSymbolicName(name);
            builder.setBundleVersion(version);
            headers.forEach(builder::setProperty);
            builder.addClasspath(new File(BackendProvider.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI()));
            content.setManifest(builder.calcManifest());
            assertThat(builder.getErrors()).as("bnd's errors").isEmpty();
            content.write(file.toFile());
        }
        return file.toUri();
    }
}
