package io.berth.tools.itest;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.fixtures.Blas;
import io.berth.fixtures.Released;
import io.berth.fixtures.Shell;
import io.berth.tools.itest.Program.Ending;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** From a fresh clone to a release and its users, all outside the checkout. The steps build on one another. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class DistributionIT {
    private static final String VERSION = System.getProperty("berth.version");

    private static Account user;
    private static Path clone;
    private static Path installed;

    @BeforeAll
    static void cloneTheWorkingTree(@TempDir Path home) throws IOException {
        user = new Account(home);
        clone = home.resolve("a clone");
        // Committed to a repository of its own first, so that uncommitted changes are tested too.
        Shell.run(home, List.of("sh", "-ec", """
                git init -q --bare origin.git
                snapshot() { git --git-dir=origin.git --work-tree="$0" -c user.name=test -c user.email=test@localhost \
                    -c commit.gpgsign=false "$@"; }
                snapshot add -A
                snapshot commit -qm snapshot
                git clone -q "file://$PWD/origin.git" 'a clone'
                """, Account.CHECKOUT.toString()));

        // Everything but Berth is a link to the real local repository: nothing is downloaded twice or installed there.
        Path real = Path.of(System.getProperty("berth.repository"));
        Path repository = home.resolve("repository");
        linkAllBut("io", real, repository);
        linkAllBut("berth", real.resolve("io"), repository.resolve("io"));
        installed = repository.resolve("io/berth");
        String inherited = System.getenv().getOrDefault("MAVEN_OPTS", "");
        user.environment.put("MAVEN_OPTS", inherited + " -XX:TieredStopAtLevel=1 -Dmaven.repo.local=" + repository);
        user.environment.put("LC_ALL", "C.UTF-8");
    }

    @Test
    @Order(1)
    void cloneBuildsOnFirstUseOnly() {
        Object[] call = {"call", "blas", CommandLineIT.DDOT, 3, "[1,2,3]", 1, "[4,5,6]", 1};

        Ending first = user.run(clone.resolve("berth"), call);

        assertThat(first.output()).isEqualTo("32\n");
        assertThat(first.err()).isEqualTo("berth: building bnd/target/berth.jar\n");
        assertThat(user.run(clone.resolve("berth"), call).quietOutput()).isEqualTo("32\n");
        assertThat(Shell.sh(clone, "git status --porcelain")).isEmpty();
    }

    @Test
    @Order(2)
    @Tag("long")
    void releaseHasSourcesAndJavadocAndTheSameBytesAsThisBuild() throws IOException {
        runWithTheCachedRelease("scripts/release.sh").output();

        assertThat(Pattern.compile("<artifactId>(.*)</artifactId>")
                        .matcher(Files.readString(artifact("berth-bom", ".pom")))
                        .results()
                        .map(name -> name.group(1)))
                .contains("berth-api")
                .allSatisfy(name -> assertThat(artifact(name, ".pom")).exists());
        for (String artifact : List.of("berth-api", "berth-impl", "berth-embedded")) {
            assertThat(artifact(artifact, "-sources.jar")).isNotEmptyFile();
            assertThat(artifact(artifact, "-javadoc.jar")).isNotEmptyFile();
        }
        assertThat(artifact("berth-karaf", "-features.xml")).content().contains("mvn:io.berth/berth-api/" + VERSION);
        assertThat(artifact("berth-karaf", "-offline.kar")).isNotEmptyFile();
        assertThat(artifact("berth-maven-plugin", ".jar")).isNotEmptyFile();
        assertThat(artifact("berth", "-executable.jar")).hasSameBinaryContentAs(Account.JAR);
        assertThat(clone.resolve("bnd/target/berth.jar")).hasSameBinaryContentAs(Account.JAR);
        assertThat(artifact("berth", "-bin.tar.gz"))
                .hasSameBinaryContentAs(Account.CHECKOUT.resolve("bnd/target/berth-" + VERSION + "-bin.tar.gz"));
    }

    @Test
    @Order(3)
    @Tag("long")
    void separateProjectBuildsAProgramAndABundleThatTheArchiveServes() throws IOException {
        Path project = Files.move(clone.resolve("examples/standalone"), user.home.resolve("project"));
        user.run("mvn", "-B", "-q", "-f", project, "package").output();
        Path java = Path.of(System.getProperty("java.home"), "bin/java");

        assertThat(user.run(
                                java,
                                "-Duser.home=" + user.home,
                                "-Djava.io.tmpdir=" + user.tmp,
                                "-jar",
                                project.resolve("program/target/program.jar"))
                        .output())
                .isEqualTo("32.0\n");
        assertThat(user.tmp).isEmptyDirectory();

        user.run("tar", "xzf", artifact("berth", "-bin.tar.gz")).output();
        Path launcher = user.home.resolve("berth-" + VERSION + "/bin/berth");
        try (Program berth = user.start(launcher, "run", "--bundle", project.resolve("bundle/target/bundle.jar"))) {
            berth.awaitOut("length 5.0");
            Path dropIn = Files.createDirectories(user.home.resolve(".local/lib/berth"))
                    .resolve("libblas.so");
            berth.awaitOut(Files.copy(Blas.BLIS.library(), dropIn).toString());

            assertThat(berth.signal("TERM").quietOutput())
                    .contains("generation 2")
                    .containsOnlyOnce("length");
        }
    }

    @Test
    @Order(4)
    void changeToTheApiFailsTheBaselineUnlessItsPackageVersionAdmitsIt() throws IOException {
        Path api = clone.resolve("api/src/main/java/io/berth/api");
        replace(api.resolve("Lease.java"), "boolean isCurrent();", "int isCurrent();");
        Files.writeString(api.resolve("op/Added.java"), "package io.berth.api.op; public interface Added {}");
        Files.writeString(
                api.resolve("source/Admitted.java"), "package io.berth.api.source; public interface Admitted {}");
        setVersionOf(api, "1.999.0");
        setVersionOf(api.resolve("op"), "1.0.0");
        setVersionOf(api.resolve("source"), "1.999.0");

        Ending broken = runWithTheCachedRelease("scripts/baseline.sh");

        assertThat(broken.status()).isEqualTo(1);
        assertThat(broken.out())
                .contains("io.berth.api has version 1.999.0", "MAJOR METHOD isCurrent()")
                .contains("io.berth.api.op has version 1.0.0", "ADDED INTERFACE io.berth.api.op.Added")
                .doesNotContain("io.berth.api.source has version");
    }

    @Test
    @Order(5)
    void baselineSaysWhatToDoWhereTheReleaseIsNotInTheHistory() {
        Shell.sh(user.home, """
                git clone -q --depth 1 "file://$PWD/origin.git" shallow
                mkdir archive
                git -C shallow archive HEAD | tar -xf - -C archive
                """);

        Map.of("shallow", "git fetch --unshallow", "archive", "no git history", "a clone", "lacks that commit")
                .forEach((tree, advice) -> {
                    Ending ending = user.run(
                            "env",
                            "XDG_CACHE_HOME=" + user.home.resolve("empty"),
                            user.home.resolve(tree).resolve("scripts/baseline.sh"));

                    assertThat(ending.status()).isEqualTo(1);
                    assertThat(ending.err()).contains("cannot build the last release", advice);
                });
    }

    /** The clone's history is one snapshot, so it takes the release that the checkout has built. */
    private static Ending runWithTheCachedRelease(String script) {
        Path cache = Released.tree(Account.CHECKOUT).getParent().getParent();
        return user.run("env", "XDG_CACHE_HOME=" + cache, clone.resolve(script));
    }

    private static void setVersionOf(Path directory, String version) throws IOException {
        Path file = directory.resolve("package-info.java");
        Files.writeString(
                file, Files.readString(file).replaceFirst("@Version\\(.*\\)", "@Version(\"" + version + "\")"));
    }

    private static void replace(Path file, String from, String to) throws IOException {
        assertThat(file).content().contains(from);
        Files.writeString(file, Files.readString(file).replace(from, to));
    }

    private static Path artifact(String name, String suffix) {
        return installed.resolve(name).resolve(VERSION).resolve(name + "-" + VERSION + suffix);
    }

    private static void linkAllBut(String name, Path from, Path into) throws IOException {
        Files.createDirectories(into);
        try (Stream<Path> entries = Files.list(from)) {
            for (Path entry : entries.filter(entry -> !entry.endsWith(name)).toList()) {
                Files.createSymbolicLink(into.resolve(entry.getFileName()), entry);
            }
        }
    }
}
