package io.berth.tools.itest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.awaitility.Awaitility.await;

import io.berth.api.BackendProvider;
import io.berth.api.Lease;
import io.berth.api.OpException;
import io.berth.api.op.Ops;
import io.berth.api.op.Tensor;
import io.berth.embedded.Berth;
import io.berth.fixtures.Fixture;
import io.berth.fixtures.Traffic;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Wrappers from {@code berth generate}, while their backend changes under them. */
class WrapperSwapIT {
    private static final ConditionFactory SOON =
            await().atMost(Duration.ofSeconds(60)).pollInSameThread();

    private static URLClassLoader generated;

    @TempDir
    Path prefix;

    @BeforeAll
    static void generate(@TempDir Path home) throws IOException {
        install(home, "-DFACTOR=1");
        new Account(home)
                .berth("generate", "scaler", "--prefix", home, "--package", "demo", "--out", "src")
                .quietOutput();
        String[] javac = {
            "-proc:none", "-sourcepath", home + "/src", "-d", home + "/classes", home + "/src/demo/ScalerOps.java"
        };
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, javac))
                .isZero();
        generated =
                new URLClassLoader(new URL[] {home.resolve("classes").toUri().toURL()});
    }

    @AfterAll
    static void closeLoader() throws IOException {
        generated.close();
    }

    @Test
    void wrappersOfAProviderFollowASwapAndThoseOfALeaseDoNot() throws Exception {
        install(prefix, "-DFACTOR=2");
        try (Berth berth = start();
                Lease lease = berth.backend("scaler").acquire()) {
            Scaler following = new Scaler(berth.backend("scaler"));
            Scaler staying = new Scaler(lease);

            try (Traffic traffic =
                    Traffic.start(2, () -> assertThat(following.run("scale")).isIn(20f, 30f))) {
                // A new attribute with a default still fits.
                install(prefix, "-DFACTOR=3", "-DBIAS=\"0\"");
                SOON.until(() -> following.run("scale") == 30);
            }

            assertThat(following.run("negate")).isEqualTo(-10);
            assertThat(staying.run("scale")).isEqualTo(20);
        }
    }

    @Test
    void upgradeThatBreaksAnOpIsRefusedThoughItWasNeverCalled() throws Exception {
        install(prefix, "-DFACTOR=2");
        try (Berth berth = start()) {
            Scaler scaler = new Scaler(berth.backend("scaler"));

            install(prefix, "-DFACTOR=3", "-DNO_NEGATE");
            SOON.untilAsserted(() -> assertThat(reasonOf(berth)).contains("negate"));
            install(prefix, "-DFACTOR=4", "-DBIAS=NULL");
            SOON.untilAsserted(() -> assertThat(reasonOf(berth)).contains("negate", "bias"));

            assertThat(scaler.run("scale")).isEqualTo(20);
            assertThat(scaler.run("negate")).isEqualTo(-10);
        }
    }

    @Test
    void opThatTheBackendLacksFailsAloneUntilAnUpgradeBringsIt() throws Exception {
        install(prefix, "-DFACTOR=2", "-DNO_NEGATE");
        try (Berth berth = start()) {
            Scaler scaler = new Scaler(berth.backend("scaler"));

            assertThat(scaler.unavailableOps()).isEqualTo(List.of("negate"));
            assertThatExceptionOfType(OpException.class)
                    .isThrownBy(() -> scaler.run("negate"))
                    .satisfies(e -> assertThat(e.code()).isEqualTo(OpException.NOT_FOUND));

            install(prefix, "-DFACTOR=3");
            SOON.until(() -> scaler.run("scale") == 30);
            assertThat(scaler.run("negate")).isEqualTo(-10);
            assertThat(scaler.unavailableOps()).isEqualTo(List.of());
        }
    }

    @Test
    void anotherBackendAltogetherIsRefusedAtOnce() throws Exception {
        Fixture.answering(1, prefix.resolve("lib/berth/libplain.so"));
        try (Berth berth = start()) {
            BackendProvider plain = berth.backend("plain");

            assertThatExceptionOfType(OpException.class)
                    .isThrownBy(() -> new Scaler(plain))
                    .withMessageContaining("negate");
        }
    }

    private Berth start() throws InterruptedException {
        return Berth.builder()
                .set("prefixes", prefix.toString())
                .set("cache", prefix.resolve("cache").toString())
                .start();
    }

    private static String reasonOf(Berth berth) {
        return berth.runtime().status().backends.stream()
                .filter(backend -> backend.name.equals("scaler"))
                .map(backend -> String.valueOf(backend.reason))
                .findFirst()
                .orElseThrow();
    }

    private static void install(Path prefix, String... flags) throws IOException {
        Fixture.compile(
                "scaler.c",
                Files.readString(Account.CHECKOUT.resolve("tools/itest/src/test/resources/wrappers/scaler.c")),
                prefix.resolve("lib/berth/libberth_scaler.so"),
                Stream.concat(Stream.of(flags), Stream.of("-I" + Account.CHECKOUT.resolve("api/src/main/include")))
                        .toArray(String[]::new));
    }

    /** The generated class, which did not exist when this one was compiled. */
    private static final class Scaler {
        private final Ops ops;
        private final Object wrappers;

        Scaler(Ops ops) {
            this.ops = ops;
            wrappers = unwrapped(() -> generated
                    .loadClass("demo.ScalerOps")
                    .getConstructor(Ops.class)
                    .newInstance(ops));
        }

        /** Runs an op on the number 10. */
        float run(String op) {
            try (Tensor x = ops.tensors().scalar(10f);
                    Tensor y = (Tensor) unwrapped(() ->
                            wrappers.getClass().getMethod(op, Tensor.class).invoke(wrappers, x))) {
                return y.toFloats()[0];
            }
        }

        Object unavailableOps() {
            return unwrapped(
                    () -> wrappers.getClass().getMethod("unavailableOps").invoke(wrappers));
        }

        private static Object unwrapped(Callable<Object> call) {
            try {
                return call.call();
            } catch (Exception e) {
                if (e instanceof InvocationTargetException && e.getCause() instanceof RuntimeException thrown) {
                    throw thrown;
                }
                throw new AssertionError(e);
            }
        }
    }
}
