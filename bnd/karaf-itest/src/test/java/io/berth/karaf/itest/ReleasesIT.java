package io.berth.karaf.itest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.berth.fixtures.Fixture;
import io.berth.fixtures.Shell;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/**
 * One product through a series of releases, under load. The steps build on one another: a start is slow.
 *
 * <p>Each release replaces the library and the product's two consumers, whose names sort before the library's. Three more
 * consumers are never replaced. Of those, {@code legacy} can take only 1.x.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ReleasesIT {
    private static final String ACTIVE_ONLY = ";effective:=active";
    private static final List<String> OF_THE_PRODUCT = List.of("acme.a.component", "acme.a.blueprint");
    private static final List<String> UNWIRED = List.of("other.component", "other.blueprint");

    @TempDir
    static Path directory;

    private static Karaf karaf;
    private static Console admin;
    private static Product product;

    @BeforeAll
    static void start() throws Exception {
        karaf = new Karaf(directory);
        product = new Product(directory);
        admin = karaf.login("admin");
        String version = System.getProperty("berth.version");
        admin.run("kar:install "
                + Path.of(System.getProperty("berth.root"), "bnd/karaf/target/berth-karaf-" + version + "-offline.kar")
                        .normalize()
                        .toUri());
        admin.awaitOutput("berth:list", "Generation");
        assertThat(admin.run("feature:install aries-blueprint")).isBlank();

        release("1.0.0", "[1.0,2)", false);
        // Karaf installs a bundle that is only a dependency when nothing else meets the requirement.
        install(
                product.feature(
                        "others",
                        "1.0.0",
                        "<bundle dependency=\"true\">" + product.library("1.1.0", false) + "</bundle>",
                        product.component("other.component", "1.0.0", ""),
                        product.blueprint("other.blueprint", "1.0.0", ""),
                        product.component("legacy", "1.0.0", Product.requiring("[1,2)") + ACTIVE_ONLY)),
                "others/1.0.0");
    }

    @AfterAll
    static void stop() throws IOException {
        try (Karaf stopped = karaf;
                Console closed = admin) {
            System.out.println(String.join("\n", journal()) + "\n" + karaf.log());
        }
    }

    private static void release(String version, String range, boolean broken) throws Exception {
        install(
                product.feature(
                        "acme",
                        version,
                        "",
                        product.component("acme.a.component", version, Product.requiring(range)),
                        product.blueprint(
                                "acme.a.blueprint",
                                version,
                                version.equals("1.0.1") ? "" : Product.requiring(range) + ACTIVE_ONLY),
                        product.library(version, broken)),
                "acme/" + version);
    }

    private static void install(URI repository, String feature) throws IOException {
        admin.run("feature:repo-add " + repository);
        assertThat(admin.run("feature:install -u " + feature)).isBlank();
    }

    private static List<String> journal() throws IOException {
        return Files.readAllLines(karaf.home().resolve("journal"));
    }

    private static void awaitAnswer(List<String> consumers, String version, int answer) {
        for (String consumer : consumers) {
            await().atMost(Console.LIMIT)
                    .ignoreExceptionsInstanceOf(IOException.class)
                    .untilAsserted(() -> assertThat(journal())
                            .filteredOn(line -> line.startsWith(consumer + " "))
                            .last()
                            .isEqualTo(consumer + " " + version + " gets " + answer));
        }
    }

    private static void assertAllGet(String release, int answer, int ofLegacy) throws IOException {
        awaitAnswer(OF_THE_PRODUCT, release, answer);
        awaitAnswer(UNWIRED, "1.0.0", answer);
        awaitAnswer(List.of("legacy"), "1.0.0", ofLegacy);
        assertThat(journal()).noneMatch(line -> line.contains(" fails ") || line.matches("legacy .* 2\\d\\d"));
        assertThat(journal())
                .as("starts of the consumers that are never replaced")
                .filteredOn(line -> line.matches("(other|legacy).* starts .*"))
                .hasSize(3);
        assertThat(karaf.log()).doesNotContain("| ERROR |", "solver: withdrawn");
    }

    @Test
    @Order(1)
    void installingStandardFeaturesDisturbsNothing() throws IOException {
        assertAllGet("1.0.0", 100, 100);

        assertThat(admin.run("feature:install scr eventadmin service-wrapper")).isBlank();

        assertThat(admin.run("berth:why solver")).contains("as generation 1, version 1.0.0");
        assertAllGet("1.0.0", 100, 100);
    }

    @Test
    @Order(2)
    void microReleaseBringsAFunctionAndConsumersThatBindIt() throws Exception {
        release("1.0.1", "[1.0,2)", false);

        assertAllGet("1.0.1", 101, 101);
        assertThat(journal())
                .contains("acme.a.component 1.0.1 starts with 101", "acme.a.blueprint 1.0.1 starts with 101");
    }

    @Test
    @Order(3)
    void minorReleaseIsASwap() throws Exception {
        release("1.1.0", "[1.1,2)", false);

        assertAllGet("1.1.0", 110, 110);
    }

    @Test
    @Order(4)
    void releaseCanBeRolledBack() throws Exception {
        release("1.2.0", "[1.1,2)", false);
        assertAllGet("1.2.0", 120, 120);

        assertThat(admin.run("berth:rollback solver")).contains("version 1.1.0");
        assertAllGet("1.2.0", 110, 110);

        admin.run("berth:reload solver");
        assertAllGet("1.2.0", 120, 120);
    }

    @Test
    @Order(5)
    void brokenReleaseLeavesTheOldLibraryServingAndIsDiagnosed() throws Exception {
        release("1.3.0", "[1.1,2)", true);

        admin.awaitOutput("bundle:diag", "aborted (SIGABRT) while loading");
        assertThat(admin.run("bundle:diag")).contains("acme.library", "Failure", "solver 1.3.0");
        await("the old bundle to be given up")
                .atMost(Console.LIMIT)
                .until(() -> !admin.run("berth:why solver").contains("acme.library 1.2.0"));
        assertAllGet("1.3.0", 120, 120);
    }

    @Test
    @Order(6)
    void majorReleaseServesBesideTheVersionThatAnotherConsumerNeeds() throws Exception {
        release("2.0.0", "[2,3)", false);

        await("the old bundle to be given up")
                .atMost(Console.LIMIT)
                .until(() -> !admin.run("berth:why solver").contains("acme.library 1.3.0"));
        assertAllGet("2.0.0", 200, 110);
        assertThat(journal()).noneMatch(line -> line.matches("acme\\S+ 2\\.0\\.0 .* 1\\d\\d"));
        assertThat(admin.run("berth:list"))
                .containsPattern("solver +active +\\d+ +2.0.0")
                .containsPattern("solver@\\[1,2\\) +active +\\d+ +1.1.0");
        assertThat(admin.run("berth:call solver@1 'int answer()'")).isEqualTo("110\n");
        assertThat(admin.run("bundle:diag")).isBlank();
    }

    @Test
    @Order(7)
    void downgradeIsASwapToo() throws Exception {
        release("1.1.0", "[1.1,2)", false);

        assertAllGet("1.1.0", 110, 110);
    }

    @Test
    @Order(8)
    void bindingOfABlueprintBeanResumesWhenItsBackendIsBack() throws Exception {
        admin.run("bundle:stop acme.library");
        await().atMost(Console.LIMIT)
                .until(() -> journal().stream().anyMatch(line -> line.startsWith("other.blueprint 1.0.0 fails")));

        admin.run("bundle:start acme.library");

        awaitAnswer(OF_THE_PRODUCT, "1.1.0", 110);
        awaitAnswer(UNWIRED, "1.0.0", 110);
        assertThat(journal())
                .filteredOn(line -> line.startsWith("other.blueprint 1.0.0 starts"))
                .hasSize(1);
    }

    @Test
    @Order(9)
    void uninstallingWithdrawsTheBackend() throws IOException {
        admin.run("feature:uninstall others acme/1.1.0");

        admin.awaitOutput("berth:why solver", "nothing declares this name");
    }

    @Test
    @Order(10)
    void reloadFetchesASnapshotThatHasBeenReplaced() throws IOException {
        Path version = Files.createDirectories(karaf.home().resolve("system/com/example/snap/1.0-SNAPSHOT"));
        String pack = "tar czf '" + version.resolve("snap-1.0-SNAPSHOT.tar.gz") + "' snap";
        Fixture.answering(1, directory.resolve("snap/lib/berth/libsnap.so"));
        Shell.sh(directory, pack);
        admin.run("config:property-set -p io.berth sources url://mvn:com.example/snap/1.0-SNAPSHOT/tar.gz");
        admin.awaitOutput("berth:why snap", "snap: active");
        Fixture.answering(2, directory.resolve("snap/lib/berth/libsnap.so"));
        Shell.sh(directory, pack);

        admin.run("berth:reload snap");

        assertThat(admin.run("berth:call snap 'int answer()'")).isEqualTo("2\n");
    }
}
