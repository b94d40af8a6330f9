package io.berth.impl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.berth.api.BackendCrashedException;
import io.berth.api.BackendProvider;
import io.berth.fixtures.Fixture;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Consumers' code may take any time, and may call the runtime. Neither keeps a backend from working. */
class SlowConsumersTest {
    @AutoClose
    private final Rig rig = new Rig("grace", "0");

    private final CountDownLatch entered = new CountDownLatch(1);
    private final CountDownLatch released = new CountDownLatch(1);

    @AfterEach
    void release() {
        released.countDown();
    }

    private void block() {
        entered.countDown();
        awaitLatch(released);
    }

    private static void awaitLatch(CountDownLatch latch) {
        try {
            assertThat(latch.await(2 * Rig.LIMIT.toSeconds(), TimeUnit.SECONDS)).isTrue();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    private BackendProvider isolated() {
        rig.declare("x", Map.of("isolation", "process", "restart.wait", "30s"));
        return rig.install("x", "faulty.c", "-DANSWER=1");
    }

    @Test
    void crashedBackendRestartsWhileAListenerBlocks() throws InterruptedException {
        IsolationTest.Faulty x = isolated().bind(IsolationTest.Faulty.class);
        rig.listener = event -> block();
        Fixture.build("faulty.c", rig.dropIn("x"), "-DANSWER=2");
        awaitLatch(entered);

        assertThatThrownBy(() -> x.fault(1)).isInstanceOf(BackendCrashedException.class);

        assertThat(x.answer()).isEqualTo(2);
        assertThat(rig.runtime.awaitSettled("x", Duration.ofMillis(100)))
                .as("settled before consumers know")
                .isFalse();
        release();
        rig.settled("x");
        assertThat(rig.properties.get("x")).containsEntry(BackendProvider.GENERATION, 3L);
    }

    @Test
    void crashedBackendRestartsWhileAStepBlocksItsUpgrade() {
        BackendProvider provider = isolated();
        IsolationTest.Faulty x = provider.bind(IsolationTest.Faulty.class);
        provider.prepare(lease -> {
            if (lease.bind(Rig.Answer.class).answer() == 2) {
                block();
            }
        });
        Fixture.build("faulty.c", rig.dropIn("x"), "-DANSWER=2");
        awaitLatch(entered);

        assertThatThrownBy(() -> x.fault(1)).isInstanceOf(BackendCrashedException.class);

        assertThat(x.answer()).isEqualTo(1);
        release();
        Rig.await("the upgrade").until(() -> x.answer() == 2);
    }

    @Test
    void upgradesGoOnWhileTheFirstActivationBlocksAndTheLatestIsPublished() throws InterruptedException {
        rig.listener = event -> block();
        Fixture.answering(1, rig.dropIn("x"));
        awaitLatch(entered);
        Rig.Answer x = rig.runtime.await("x", Rig.LIMIT).bind(Rig.Answer.class);

        for (int answer : new int[] {2, 3}) {
            Fixture.answering(answer, rig.dropIn("x"));
            Rig.await("the upgrade").until(() -> rig.runtime.status("x").generation == answer);
        }
        release();
        rig.settled("x");

        assertThat(x.answer()).isEqualTo(3);
        assertThat(rig.events).startsWith("registered x", "modified x").doesNotContain("unregistered x");
        assertThat(rig.properties.get("x")).containsEntry(BackendProvider.GENERATION, 3L);
    }

    @Test
    void listenerMayRollBackRenewAndWait() {
        Rig.Answer x = rig.installAnswer("x", 1).bind(Rig.Answer.class);
        CompletableFuture<Boolean> settledInside = new CompletableFuture<>();
        rig.listener = event -> {
            try {
                if (x.answer() == 2) {
                    rig.runtime.rollback("x");
                    rig.runtime.renew("x");
                    settledInside.complete(rig.runtime.awaitSettled(Rig.LIMIT));
                }
            } catch (InterruptedException | RuntimeException e) {
                settledInside.completeExceptionally(e);
            }
        };

        Fixture.answering(2, rig.dropIn("x"));

        assertThat(settledInside).succeedsWithin(Rig.LIMIT).isEqualTo(true);
        assertThat(x.answer()).isEqualTo(1);
        rig.installAnswer("x", 3);
        assertThat(x.answer()).isEqualTo(3);
    }

    @Test
    void backendComesBackWhileACleanUpActionOfItsLastLifeBlocks() throws InterruptedException {
        rig.installAnswer("x", 1).acquire().onClose(this::block);
        rig.sh("rm prefix/lib/berth/libx.so");
        awaitLatch(entered);

        Fixture.answering(2, rig.dropIn("x"));

        assertThat(rig.runtime.await("x", Rig.LIMIT).bind(Rig.Answer.class).answer())
                .isEqualTo(2);
        release();
        rig.settled("x");
        assertThat(rig.events).containsExactly("registered x", "unregistered x", "registered x");
    }
}
