package io.berth.impl.support;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.fixtures.Traffic;
import io.berth.impl.Rig;
import io.berth.impl.os.Membarrier;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class GateTest {
    private record Guarded(Gate gate, AtomicInteger drained) {
        Guarded() {
            this(new Gate(), new AtomicInteger());
            gate.whenDrained(drained::incrementAndGet);
        }
    }

    @BeforeAll
    static void allowReservations() {
        Membarrier.offer();
    }

    private static Lane busyCall(Gate gate) {
        for (int i = 0; i < 1000; i++) {
            gate.tryEnterLane().exit();
        }
        return gate.tryEnterLane();
    }

    @Test
    void busyThreadGetsALaneOfItsOwnWhichAnotherThreadCanClose() throws Exception {
        Guarded guarded = new Guarded();
        ExecutorService caller = Executors.newSingleThreadExecutor();
        try {
            Lane lane = caller.submit(() -> busyCall(guarded.gate())).get();
            assertThat(lane).isInstanceOf(ReservedLane.class);
            caller.submit(lane::exit).get();

            guarded.gate().close();

            assertThat(guarded.drained()).hasValue(1);
            assertThat(caller.submit(guarded.gate()::tryEnterLane).get()).isNull();
        } finally {
            caller.shutdown();
        }
    }

    @Test
    void whatALaneKeepsIsDiscardedOnceItsLastCallHasLeft() {
        Gate gate = new Gate();
        AtomicInteger discarded = new AtomicInteger();
        List<Lane> calls = List.of(busyCall(gate), gate.tryEnterLane());
        calls.forEach(lane -> lane.keep(discarded::incrementAndGet));
        gate.close();
        assertThat(discarded).hasValue(0);
        calls.forEach(Lane::exit);
        assertThat(gate.awaitDrained(Duration.ofMinutes(1))).isTrue();
        assertThat(discarded).hasValue(2);
    }

    @Test
    void laneOfAThreadThatHasEndedKeepsNeitherItNorItsPlace() throws Exception {
        Guarded guarded = new Guarded();
        List<WeakReference<Thread>> ended = new ArrayList<>();
        for (int i = 0; i < 2 * guarded.gate().reservedLanes().length; i++) {
            FutureTask<Lane> call = new FutureTask<>(() -> {
                Lane lane = busyCall(guarded.gate());
                lane.exit();
                return lane;
            });
            ended.add(new WeakReference<>(runToItsEnd(call)));
            assertThat(call.get()).isInstanceOf(ReservedLane.class);
        }
        Rig.await("the threads' collection").until(() -> {
            System.gc();
            return ended.stream().allMatch(thread -> thread.refersTo(null));
        });
        guarded.gate().close();
        assertThat(guarded.drained()).hasValue(1);
    }

    private static Thread runToItsEnd(Runnable task) throws InterruptedException {
        Thread thread = new Thread(task);
        thread.start();
        thread.join();
        return thread;
    }

    @Test
    void drainsOnlyWhenClosedAndEmpty() {
        Guarded guarded = new Guarded();
        Gate gate = guarded.gate();
        assertThat(gate.tryEnter()).isTrue();
        assertThat(gate.close()).isTrue();
        assertThat(gate.close()).isFalse();
        assertThat(gate.tryEnter()).isFalse();
        assertThat(gate.awaitDrained(Duration.ZERO)).isFalse();
        gate.exit();
        assertThat(guarded.drained()).hasValue(1);
    }

    @Test
    void takesMoreCallsThanItHasLanesAndDrainsWithTheLast() {
        Guarded guarded = new Guarded();
        List<Lane> calls = Stream.generate(guarded.gate()::tryEnterLane)
                .limit(3L * Seats.COUNT)
                .toList();
        guarded.gate().close();
        assertThat(guarded.gate().tryEnterLane()).isNull();
        for (Lane call : calls) {
            assertThat(guarded.drained()).hasValue(0);
            call.exit();
        }
        assertThat(guarded.gate().awaitDrained(Duration.ofMinutes(1))).isTrue();
    }

    @Test
    void nobodyIsInsideOnceItHasDrained() throws InterruptedException {
        AtomicReference<Guarded> current = new AtomicReference<>(new Guarded());
        Runnable visit = () -> {
            for (int i = 0; i < 1000; i++) {
                Guarded guarded = current.get();
                Lane lane = guarded.gate().tryEnterLane();
                if (lane != null) {
                    int drained = guarded.drained().get();
                    lane.exit();
                    assertThat(drained).isZero();
                }
                if (guarded.gate().tryEnter()) {
                    int drained = guarded.drained().get();
                    guarded.gate().exit();
                    assertThat(drained).isZero();
                }
            }
        };
        try (Traffic traffic = Traffic.start(3, visit)) {
            for (int i = 0; i < 20_000; i++) {
                // Some gates last until the visitors have reserved lanes.
                for (int spin = i % 100 == 0 ? 20_000 : 0; spin > 0; spin--) {
                    Thread.onSpinWait();
                }
                Guarded old = current.getAndSet(new Guarded());
                old.gate().close();
                assertThat(old.gate().awaitDrained(Duration.ofMinutes(1))).isTrue();
            }
        }
    }
}
