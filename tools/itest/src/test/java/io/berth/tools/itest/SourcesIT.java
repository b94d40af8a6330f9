package io.berth.tools.itest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import aQute.bnd.osgi.Builder;
import com.sun.net.httpserver.HttpServer;
import io.berth.fixtures.Fixture;
import io.berth.fixtures.Shell;
import io.berth.tools.itest.Program.Ending;
import io.berth.tools.itest.caller.Caller;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Sources through the executable jar. */
class SourcesIT {
    /** "my büro 库" as a word for the shell, since this JVM's locale may have no such letters. */
    private static final String PLACE = "\"$(printf 'my b\\303\\274ro \\345\\272\\223')\"";

    private static final String ANSWER = "int answer(void)";

    private Account user;

    @BeforeEach
    void makeAccount(@TempDir Path home) throws IOException {
        user = new Account(home);
    }

    @Test
    void treeIsBuiltAgainWithOtherFlags() throws IOException {
        Path tree = Files.createDirectory(user.home.resolve("tree"));
        Files.writeString(tree.resolve("x.c"), "int answer(void) { return VALUE; }\n");
        Files.writeString(tree.resolve("CMakeLists.txt"), """
                cmake_minimum_required(VERSION 3.15)
                project(x C)
                add_library(x x.c)
                install(TARGETS x DESTINATION lib/berth)
                """);

        for (int value = 1; value <= 2; value++) {
            user.environment.put("CFLAGS", "-DVALUE=" + value);
            assertThat(user.berth("call", "--source", "src_dir://tree", "x", ANSWER)
                            .output())
                    .isEqualTo(value + "\n");
        }
    }

    @Test
    void downloadThatIsKilledIsNotTakenForCachedAndAWholeOneServesOffline() throws IOException {
        Fixture.answering(42, user.home.resolve("demo-1/lib/berth/libberth_demo.so"));
        String sum = Shell.sh(user.home, "tar --zstd -cf demo.tzst demo-1; sha256sum demo.tzst | cut -c-64")
                .strip();
        byte[] archive = Files.readAllBytes(user.home.resolve("demo.tzst"));
        AtomicInteger requests = new AtomicInteger();
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            boolean stalls = requests.incrementAndGet() == 1;
            exchange.sendResponseHeaders(200, archive.length);
            exchange.getResponseBody().write(archive, 0, stalls ? archive.length / 2 : archive.length);
            exchange.getResponseBody().flush();
        });
        server.start();
        user.environment.put(
                "BERTH_SOURCE",
                "url://http://me:s3cret@127.0.0.1:" + server.getAddress().getPort() + "/demo.tzst#sha256=" + sum);
        try (Program killed = user.startBerth("run", "--no-shell")) {
            killed.awaitOut("downloading url://");
            await().atMost(Duration.ofMinutes(1)).ignoreExceptions().until(() -> downloaded() == archive.length / 2);
            assertThat(killed.signal("KILL").toString()).doesNotContain("s3cret");

            assertThat(user.berth("call", "demo", ANSWER).output()).isEqualTo("42\n");
            assertThat(downloaded()).isZero();
        } finally {
            server.stop(0);
        }
        assertThat(user.berth("call", "demo", ANSWER).output()).isEqualTo("42\n");
        assertThat(requests).hasValue(2);
    }

    @Test
    void savingACFileSwapsTheBackendUnderItsCaller() throws Exception {
        Files.writeString(user.home.resolve("CMakeLists.txt"), """
                cmake_minimum_required(VERSION 3.15)
                project(demo C)
                add_library(berth_demo answer.c)
                install(TARGETS berth_demo DESTINATION lib/berth)
                """);
        Shell.sh(user.home, "mkdir " + PLACE + "; mv CMakeLists.txt " + PLACE);
        save("1");
        String inPlace = "BERTH_SOURCE=src_dir://" + PLACE + " BERTH_CACHE=cache-" + PLACE;
        user.environment.put("BERTH_JAR", Account.JAR.toString());
        Path launcher = Account.CHECKOUT.resolve("bnd/bin/berth");
        try (Program berth = user.start(
                "sh", "-c", "export " + inPlace + "; exec \"$@\"", "sh", launcher, "run", "--bundle", caller())) {
            berth.awaitOut("caller: answer 1");
            save("2");
            berth.awaitOut("caller: answer 2");
            save("misspelt");
            berth.awaitErr("return misspelt;");
            save("3");
            berth.awaitOut("caller: answer 3");

            Ending ending = berth.signal("TERM");
            assertThat(ending.output()).contains("caller: no call failed", "generation 3");
            assertThat(ending.err()).contains("does not build", "my büro 库/answer.c:1:");
        }
    }

    private void save(String answer) {
        Shell.sh(user.home, "echo '%s { return %s; }' > %s/answer.c".formatted(ANSWER, answer, PLACE));
    }

    private long downloaded() throws IOException {
        try (Stream<Path> files = Files.walk(user.home.resolve(".cache/berth/sources"))) {
            return files.filter(file -> file.endsWith("download"))
                    .mapToLong(file -> file.toFile().length())
                    .sum();
        }
    }

    private Path caller() throws Exception {
        Path jar = user.home.resolve("caller.jar");
        try (Builder bnd = new Builder()) {
            bnd.addClasspath(
                    Account.CHECKOUT.resolve("tools/itest/target/test-classes").toFile());
            bnd.setPrivatePackage(Caller.class.getPackageName());
            bnd.setBundleActivator(Caller.class.getName());
            bnd.setBundleSymbolicName("caller");
            bnd.build().write(jar.toFile());
        }
        return jar;
    }
}
