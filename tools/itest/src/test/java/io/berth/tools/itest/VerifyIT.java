package io.berth.tools.itest;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.BackendProvider;
import io.berth.commands.verify.Copy;
import io.berth.commands.verify.Finding;
import io.berth.commands.verify.Verification;
import io.berth.embedded.Berth;
import io.berth.tools.itest.Program.Ending;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;

/** The conformance check. The fixtures share one runtime, since each start takes seconds. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class VerifyIT {
    private static final Duration LIMIT = Duration.ofMinutes(2);
    private static final String COPIES = "(" + BackendProvider.NAME + "=verify-*)";

    @TempDir
    static Path home;

    private static Path prefix;
    private static Account user;
    private static Berth berth;

    @BeforeAll
    static void start() throws IOException, InterruptedException {
        user = new Account(home);
        prefix = Files.createDirectories(home.resolve("prefix"));
        berth = Berth.builder()
                .prefix(prefix)
                .set("cache", home.resolve("cache").toString())
                .set("settle", "10ms")
                .start();
    }

    @AfterAll
    static void stop() {
        berth.close();
    }

    @ParameterizedTest
    @CsvSource({"cpu, false", "opencl, true"})
    @Tag("long")
    void shippedBackendConformsWithTheOtherIsolation(String name, boolean isolated) {
        shippedBackendConforms(name, isolated);
    }

    @ParameterizedTest
    @CsvSource({"cpu, true", "opencl, false"})
    void shippedBackendConforms(String name, boolean isolated) {
        String report = user.berth("verify", name, "--isolated=" + isolated).quietOutput();

        assertThat(report)
                // PoCL gives opencl a process whether or not it is asked for.
                .contains(isolated || name.equals("opencl") ? ", isolated\n" : ", in this process\n")
                .contains("ok    errors", "ok    concurrent calls", "ok    reload")
                .contains(name.equals("cpu") ? "skip  device memory" : "ok    device memory")
                .endsWith(name + " conforms\n");
        for (String op : List.of("add", "relu", "softmax", "reduce_sum", "matmul")) {
            assertThat(report).contains("ok    op " + op, "ok    reference " + op);
        }
    }

    @Test
    void fixtureWithNoFaultPassesEveryCheck() throws InterruptedException {
        TestBackends.suspect("sound", "DEVICE=BERTH_DEVICE_OTHER", prefix);

        assertThat(verify("sound")).hasSize(8).allMatch(finding -> finding.outcome() == Finding.Outcome.PASSED);
    }

    @Test
    void opsOfAnyTypeAndWithSeveralOutputsAreChecked() throws InterruptedException {
        TestBackends.echo(prefix);

        assertThat(verify("echo"))
                .filteredOn(finding -> finding.outcome() != Finding.Outcome.PASSED)
                .map(Finding::check)
                .containsExactly("device memory");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            newer    | MAJOR=2        | load             | is built for major version 2
            hollow   | RUN=NULL       | load             | has a null run function in its op relu
            renamed  | NAME="other"   | load             | has the name 'other' in its table
            garbled  | SHAPE="m;;k"   | load             | the shape of x is 'm;;k'
            boastful | SCORE=100      | description      | its score is 100 with no accelerator
            short    | DEVICE=12 COPIES_WORDS | device memory | uint8\\[1] on .*: came back changed
            lazy     | SKIPS_TAIL     | op relu          | left element 4 of its output float32\\[7] unwritten
            vandal   | DEVICE=12 WRITES_INPUT | op relu  | changed its input x: element 6 is 9
            greedy   | OVERRUNS       | op relu          | wrote past the end of output y
            drifting | DRIFTS         | op relu          | gave another result the second time
            clamping | LOSES_NAN      | reference relu   | element 0 is 0, where the reference gives NaN
            silent   | FAILS_SILENTLY | errors           | failed with INVALID_ARGUMENT and no message
            creative | INVENTS_STATUS | errors           | gave a status that berth.h lacks
            racy     | SHARED_SCRATCH | concurrent calls | gave another result beside calls on other threads
            selfish  | CLOSES_DRIVER  | reload           | the driver is closed, once the old copy was closed
            """)
    void fixtureFailsForTheRuleThatItBreaks(String name, String macros, String check, String reason)
            throws InterruptedException {
        TestBackends.suspect(name, macros, prefix);

        List<Finding> findings = verify(name);

        assertThat(findings)
                .as("%s", findings)
                .filteredOn(finding -> finding.check().equals(check))
                .singleElement()
                .satisfies(finding -> {
                    assertThat(finding.outcome()).isEqualTo(Finding.Outcome.FAILED);
                    assertThat(finding.detail()).containsPattern(reason);
                });
    }

    @Test
    void copyFindsTheDependenciesOfThePrefixAndNoConsumerSeesIt() throws Exception {
        TestBackends.needy(prefix);
        berth.backend("needy");
        BundleContext context =
                FrameworkUtil.getBundle(berth.runtime().getClass()).getBundleContext();
        List<Object> seen = new CopyOnWriteArrayList<>();
        context.addServiceListener(
                event -> seen.add(event.getServiceReference().getProperty(BackendProvider.NAME)), COPIES);

        try (Copy copy = new Copy(berth.runtime(), berth.runtime().status("needy"))) {
            assertThat(verify(copy.await())).allMatch(finding -> finding.outcome() == Finding.Outcome.PASSED);
            assertThat(context.getAllServiceReferences(null, COPIES)).isNull();
        }

        assertThat(seen).isEmpty();
        assertThat(berth.runtime().status("needy").generation).isEqualTo(1);
    }

    @Test
    void crashOfAnIsolatedBackendIsReportedWithItsCall() {
        TestBackends.suspect("fragile", "CRASHES", home.resolve("fragile"));

        Ending ending = user.berth("verify", "fragile", "--isolated", "--prefix", "fragile");

        assertThat(ending.status()).isEqualTo(1);
        assertThat(ending.out()).contains("FAIL  op relu: relu(float32[7])", "SIGABRT", " reload: ");
        assertThat(ending.err()).startsWith("berth: fragile fails ");
    }

    /** It waits for half a minute, so it comes first, while other classes still have work for the processors. */
    @Test
    @Order(1)
    void callThatHangsIsReportedAndEndsTheChecks() {
        TestBackends.suspect("stuck", "HANGS", home.resolve("stuck"));

        Ending ending = user.berth("verify", "stuck", "--timeout", 2, "--prefix", "stuck");

        assertThat(ending.status()).isEqualTo(1);
        assertThat(ending.out()).contains("has not returned after 2 s", "skip  reload: the backend no longer answers");
    }

    private static List<Finding> verify(String name) throws InterruptedException {
        assertThat(berth.runtime().awaitSettled(name, LIMIT)).isTrue();
        List<Finding> findings = new ArrayList<>();
        new Verification(berth.runtime(), name, LIMIT).run(findings::add);
        return findings;
    }
}
