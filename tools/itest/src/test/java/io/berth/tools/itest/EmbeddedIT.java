package io.berth.tools.itest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.awaitility.Awaitility.await;

import io.berth.api.BackendException;
import io.berth.api.BackendProvider;
import io.berth.api.BackendUnavailableException;
import io.berth.api.op.Tensor;
import io.berth.embedded.Berth;
import io.berth.fixtures.Fixture;
import io.berth.fixtures.Traffic;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Berth inside this JVM, which has no container. */
class EmbeddedIT {
    interface Answer {
        int answer();
    }

    @TempDir
    Path directory;

    @Test
    void bindingFollowsASwapAndEndsWithTheFramework() throws Exception {
        Path library = Fixture.answering(1, directory.resolve("lib/libplain.so"));
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        Answer answer;
        try (Berth berth = builder(directory).declare("plain", Map.of()).start()) {
            answer = berth.backend("plain").bind(Answer.class);
            assertThat(answer.answer()).isEqualTo(1);

            try (Traffic traffic =
                    Traffic.start(2, () -> assertThat(answer.answer()).isBetween(1, 2))) {
                Fixture.answering(2, library);
                await().atMost(Duration.ofSeconds(60)).pollInSameThread().until(() -> answer.answer() == 2);
            }
        }

        assertThatExceptionOfType(BackendUnavailableException.class).isThrownBy(answer::answer);
        await().pollInSameThread()
                .untilAsserted(() -> assertThat(Thread.getAllStackTraces().keySet())
                        .filteredOn(thread -> !before.contains(thread))
                        .allMatch(Thread::isDaemon)
                        .noneMatch(thread -> thread.getName().matches(".*(berth|JNA|Felix).*")));
    }

    @Test
    void twoInOneJvmServeTheirOwnPrefixes() throws Exception {
        Fixture.answering(1, directory.resolve("one/lib/berth/libsame.so"));
        Fixture.answering(2, directory.resolve("two/lib/berth/libsame.so"));

        try (Berth one = builder(directory.resolve("one")).start();
                Berth two = builder(directory.resolve("two")).start()) {
            assertThat(one.backend("same").bind(Answer.class).answer()).isEqualTo(1);
            assertThat(two.backend("same").bind(Answer.class).answer()).isEqualTo(2);
        }
    }

    @Test
    void bundleDeclaresABackendAndOtherNamesAreRefusedWithTheReason() throws Exception {
        Path blas = Account.CHECKOUT.resolve(
                "backends/blas/target/berth-backend-blas-" + System.getProperty("berth.version") + ".jar");

        try (Berth berth = builder(directory)
                .bundle(blas)
                .declare("absent", Map.of("library", "nowhere"))
                .start()) {
            assertThat(berth.backend("blas").has("cblas_ddot")).isTrue();
            assertThatExceptionOfType(BackendUnavailableException.class)
                    .isThrownBy(() -> berth.backend("absent"))
                    .withMessageContaining("nowhere");
        }
    }

    @Test
    void cpuServesUnaskedAndBundlesOnTheClassPathAreTaken() throws Exception {
        try (Berth berth = builder(directory).start()) {
            BackendProvider cpu = berth.backend("cpu");
            try (Tensor x = cpu.tensors().of(new float[] {-1, 2});
                    Tensor y = cpu.op("relu").call(x)) {
                assertThat(y.toFloats()).containsExactly(0, 2);
            }
            assertThat(berth.backend("blas").has("cblas_ddot")).isTrue();
        }
    }

    @Test
    void invalidSettingOrMissingBundleFailsTheStart() {
        assertThatExceptionOfType(IllegalArgumentException.class)
                .isThrownBy(builder(directory).set("settle", "soon")::start)
                .withMessageContaining("settle");
        assertThatExceptionOfType(BackendException.class)
                .isThrownBy(builder(directory).bundle(directory.resolve("missing.jar"))::start)
                .withMessageContaining("missing.jar");
    }

    private Berth.Builder builder(Path prefix) {
        return Berth.builder()
                .prefix(prefix)
                .set("cache", directory.resolve("cache").toString());
    }
}
