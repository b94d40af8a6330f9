package io.berth.karaf.itest;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.fixtures.PublishedClient;
import io.berth.karaf.itest.acme.ClientUser;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Published JNI and JNA bundles on libraries from a prefix, each with a bundle that uses it while it starts. */
class ClientsIT {
    @TempDir
    static Path directory;

    private static Karaf karaf;
    private static Console admin;

    @BeforeAll
    static void start() throws Exception {
        karaf = new Karaf(directory);
        admin = karaf.login("admin");
        String version = System.getProperty("berth.version");
        admin.run("kar:install "
                + Path.of(System.getProperty("berth.root"), "bnd/karaf/target/berth-karaf-" + version + "-offline.kar")
                        .normalize()
                        .toUri());
        admin.awaitOutput("berth:list", "Generation");
        assertThat(admin.run("feature:install berth-clients")).isBlank();
        Files.createDirectories(directory.resolve("prefix/lib"));
        admin.run("config:property-set -p io.berth prefixes " + directory.resolve("prefix"));
    }

    @AfterAll
    static void stop() throws IOException {
        try (Karaf stopped = karaf;
                Console closed = admin) {
            System.out.println(karaf.log());
        }
    }

    @Test
    void linkerAndRuntimeStartBeforeApplications() throws IOException {
        assertThat(admin.run("bundle:list -t 0 -s --no-format").lines())
                .filteredOn(line -> line.matches(".*\tio\\.berth\\.(api|impl|clients)"))
                .hasSize(3)
                .allMatch(line -> line.matches("\\s*\\d+\\s+Active\\s+45\\s.*"));
    }

    @ParameterizedTest
    @EnumSource
    void isUpgradedAndRolledBackWithNoRestart(PublishedClient client) throws IOException {
        Path library = directory.resolve("prefix/lib").resolve(client.fileName);
        Files.write(library, client.library(1));
        Files.writeString(
                karaf.home().resolve("etc/io.berth.backend-" + client.backend + ".cfg"),
                "clients = " + client.symbolicName + "\n");
        String why = "berth:why " + client.backend;
        admin.awaitOutput(why, "serving " + library);
        StringBuilder install = new StringBuilder("bundle:install -s");
        client.jars().forEach(jar -> install.append(' ').append(jar.toUri()));
        admin.run(install + " " + userOf(client).toUri());
        String first = answerOf(client);
        assertThat(admin.run(why)).contains("client " + client.symbolicName + " runs on generation 1");

        Files.write(library, client.library(2));
        admin.awaitOutput(why, "stays on generation 1; run berth:reload " + client.backend);
        assertThat(admin.run("berth:reload " + client.backend)).contains("runs on generation 2");
        assertThat(answerOf(client)).isNotEqualTo(first);

        assertThat(admin.run("berth:rollback " + client.backend)).contains("runs on generation 3");
        assertThat(answerOf(client)).isEqualTo(first);
        assertThat(admin.run("berth:list --json")).contains("\"state\": \"current\"");
    }

    private static String answerOf(PublishedClient client) throws IOException {
        String answer = admin.run("system:property user.of." + client).strip();
        assertThat(answer).containsPattern("\\d+ bytes|SQLite 3");
        return answer;
    }

    private static Path userOf(PublishedClient client) throws IOException {
        Manifest manifest = new Manifest();
        Attributes main = manifest.getMainAttributes();
        main.put(Attributes.Name.MANIFEST_VERSION, "1.0");
        main.putValue("Bundle-ManifestVersion", "2");
        main.putValue("Bundle-SymbolicName", "user.of." + client);
        main.putValue("Bundle-Activator", ClientUser.class.getName());
        main.putValue("Import-Package", "org.osgi.framework");
        main.putValue("Require-Bundle", client.symbolicName);
        main.putValue("Client", client.name());
        Path jar = directory.resolve(client + ".jar");
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), manifest)) {
            for (Class<?> outer : List.of(ClientUser.class, PublishedClient.class)) {
                for (Class<?> type : outer.getNestMembers()) {
                    String path = type.getName().replace('.', '/') + ".class";
                    out.putNextEntry(new JarEntry(path));
                    try (InputStream in = type.getResourceAsStream("/" + path)) {
                        in.transferTo(out);
                    }
                }
            }
        }
        return jar;
    }
}
