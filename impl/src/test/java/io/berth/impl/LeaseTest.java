package io.berth.impl;

import static io.berth.impl.Rig.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.berth.api.BackendProvider;
import io.berth.api.BackendUnavailableException;
import io.berth.api.Lease;
import io.berth.api.bind.Pointer;
import io.berth.api.dto.GenerationDTO;
import io.berth.impl.serve.Client;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass(name = "isolation = {0}")
@ValueSource(strings = {"none", "process"})
class LeaseTest {
    private final Rig rig = new Rig();
    private final BackendProvider provider;
    private final Lease lease;
    private final Handles handles;

    LeaseTest(String isolation) {
        rig.declare("handles", Map.of("isolation", isolation));
        provider = rig.install("handles", "handles.c", "-DVERSION=1");
        lease = provider.acquire();
        handles = lease.bind(Handles.class);
        rig.warnings.clear();
    }

    @AfterEach
    void stop() throws InterruptedException {
        rig.close();
    }

    @Test
    void leasePinsItsGenerationAndHearsOfTheSwap() {
        AtomicInteger told = new AtomicInteger();
        lease.onSuperseded(told::incrementAndGet);
        assertThat(lease.isCurrent()).isTrue();

        rig.install("handles", "handles.c", "-DVERSION=2");
        await("the listener").until(() -> told.get() == 1);
        lease.onSuperseded(told::incrementAndGet);
        await("a listener that came late").until(() -> told.get() == 2);
        assertThat(lease.isCurrent()).isFalse();
        assertThat(lease.generation()).isEqualTo(1);
        assertThat(handles.version()).isEqualTo(1);
        GenerationDTO old = rig.generation("handles", 1);
        assertThat(old.state).isEqualTo(GenerationDTO.State.DRAINING);
        assertThat(old.leases).isEqualTo(Map.of("bundle test", 1));

        lease.close();
        assertThat(rig.retired("handles", 1).mapped).isFalse();
        assertThatThrownBy(handles::version)
                .isInstanceOf(BackendUnavailableException.class)
                .hasMessageContaining("has closed");
    }

    @Test
    void leaseHeldLongAfterASwapIsReportedOnceWithItsBundle() {
        rig.configure("lease.warning", "50ms");
        rig.install("handles", "handles.c", "-DVERSION=2");
        await("the report").until(() -> !rig.warnings.isEmpty());
        rig.settled("handles");
        assertThat(rig.warnings).singleElement().asString().contains("generation 1", "bundle test (1)");
    }

    @Test
    void cleanUpsRunInReverseWithWorkingBindingsEvenIfOneThrows() {
        List<Integer> liveAfter = new ArrayList<>();
        for (int i = 0; i < 2; i++) {
            Pointer counter = handles.open(i * 10);
            lease.onClose(() -> {
                liveAfter.add(handles.counter_next(counter));
                handles.counter_close(counter);
                throw new IllegalStateException("clumsy");
            });
        }
        lease.close();
        lease.close();
        assertThat(liveAfter).containsExactly(11, 1);
        assertThat(provider.acquire().bind(Handles.class).live_counters()).isZero();
        assertThat(rig.warnings).hasSize(2).allMatch(line -> line.contains("clean-up action of bundle test threw"));
    }

    @Test
    void releasingTheServiceEndsThatBundlesLeasesAndBindingsAlone() {
        interface Version {
            int version();
        }
        Client leaving = rig.published("handles").newClient("bundle leaving");
        Version version = leaving.bind(Version.class);
        Lease forgotten = leaving.acquire();
        Handles own = forgotten.bind(Handles.class);
        Pointer counter = own.open(0);
        forgotten.onClose(() -> own.counter_close(counter));

        leaving.end();
        assertThat(handles.live_counters()).isZero();
        assertThatThrownBy(own::version).isInstanceOf(BackendUnavailableException.class);
        assertThatThrownBy(version::version).hasMessageContaining("bundle leaving has released backend handles");
        assertThatThrownBy(leaving::acquire).isInstanceOf(BackendUnavailableException.class);
    }

    @Test
    void closingRefusesNewCallsAndCleansUpAfterTheRunningOne() throws Exception {
        List<String> order = new CopyOnWriteArrayList<>();
        CompletableFuture<Boolean> inside = new CompletableFuture<>();
        CompletableFuture<Boolean> proceed = new CompletableFuture<>();
        lease.onClose(() -> order.add("clean-up"));
        handles.listen_with(value -> {
            inside.complete(true);
            proceed.join();
            order.add("call on version " + handles.version());
            return value;
        });
        CompletableFuture<Integer> call =
                CompletableFuture.supplyAsync(() -> handles.notifyHere(5), task -> new Thread(task).start());
        inside.get(60, TimeUnit.SECONDS);

        Thread closer = new Thread(lease::close);
        closer.start();
        await("closing to begin").until(() -> !lease.isCurrent());
        assertThatThrownBy(handles::version).isInstanceOf(BackendUnavailableException.class);
        proceed.complete(true);
        closer.join(60_000);
        assertThat(call.get(60, TimeUnit.SECONDS)).isEqualTo(5);
        assertThat(order).containsExactly("call on version 1", "clean-up");
    }

    @Test
    void callbackMayCloseItsOwnLease() {
        AtomicInteger cleaned = new AtomicInteger();
        lease.onClose(cleaned::incrementAndGet);
        handles.listen_with(value -> {
            lease.close();
            return value + cleaned.get();
        });
        assertThat(handles.notifyHere(3)).isEqualTo(3);
        await("the clean-up").until(() -> cleaned.get() == 1);
    }

    @Test
    void retainedCallbackOutlivesItsCallAndComesOnANativeThread() {
        Thread caller = Thread.currentThread();
        handles.listen_with(value -> Thread.currentThread().equals(caller) ? value : -value);
        System.gc();
        assertThat(handles.notifyHere(7)).isEqualTo(7);
        assertThat(handles.notify_from_thread(7)).isEqualTo(-7);
    }

    @Test
    void retainedCallbacksExceptionIsRethrownOnceFromEitherThread() {
        handles.listen_with(value -> {
            throw new ArithmeticException("value " + value);
        });
        assertThatThrownBy(() -> handles.notifyHere(1))
                .isInstanceOf(ArithmeticException.class)
                .hasMessage("value 1");
        assertThatThrownBy(() -> handles.notify_from_thread(2))
                .isInstanceOf(ArithmeticException.class)
                .hasMessage("value 2");
        assertThat(handles.version()).isEqualTo(1);
    }

    @Test
    void retainedCallbacksExceptionPassesOverCallsNestedInALaterCallback() {
        List<Integer> nested = new ArrayList<>();
        handles.listen_with(value -> {
            nested.add(handles.version());
            return 1 / value;
        });
        assertThatThrownBy(() -> handles.notify_twice(0)).isInstanceOf(ArithmeticException.class);
        assertThat(nested).containsExactly(1, 1);
    }

    @Test
    void retainedCallbackOfAClosedLeaseIsLetGoAndReturnsZero() {
        WeakReference<IntUnaryOperator> listener = listenWithNewObject();
        lease.close();
        await("the listener to be collected").until(() -> {
            System.gc();
            return listener.get() == null;
        });
        Handles later = provider.acquire().bind(Handles.class);
        assertThat(later.notifyHere(7)).isZero();
        assertThat(later.notify_from_thread(7)).isZero();
    }

    private WeakReference<IntUnaryOperator> listenWithNewObject() {
        int offset = handles.version();
        IntUnaryOperator listener = value -> value + offset;
        handles.listen_with(listener);
        return new WeakReference<>(listener);
    }
}
