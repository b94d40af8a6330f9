package io.berth.impl;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.dto.GenerationDTO;
import io.berth.fixtures.Fixture;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** What keeps a generation mapped under a call. The threads are virtual where the JVM has those. */
@ParameterizedClass(name = "isolation = {0}")
@ValueSource(strings = {"none", "process"})
class CallGuardTest {
    private static final int THREADS = 16;

    private interface Nesting {
        int version();

        int around(IntUnaryOperator inside);
    }

    private final Rig rig = new Rig("settle", "0");

    CallGuardTest(String isolation) {
        rig.declare("nesting", Map.of("isolation", isolation));
    }

    @AfterEach
    void stop() throws InterruptedException {
        rig.close();
    }

    @Test
    void callbackReachesTheNewGenerationWhileItsCallerKeepsTheOld() {
        install(1);
        Nesting nesting = rig.provider("nesting").bind(Nesting.class);

        int answer = nesting.around(outer -> {
            install(2);
            assertThat(rig.generation("nesting", 1).state).isEqualTo(GenerationDTO.State.DRAINING);
            return nesting.version();
        });

        assertThat(answer).isEqualTo(201);
        assertThat(rig.retired("nesting", 1).mapped).isFalse();
    }

    @Test
    void manyThreadsCallAndCallInAgainThroughSwaps() throws Exception {
        install(1);
        Nesting nesting = rig.provider("nesting").bind(Nesting.class);
        AtomicBoolean stopped = new AtomicBoolean();
        ExecutorService threads = newThreadForEachTask();
        List<Future<?>> callers = new ArrayList<>();
        for (int i = 0; i < THREADS; i++) {
            callers.add(threads.submit(() -> {
                while (!stopped.get()) {
                    int before = nesting.version();
                    int answer = nesting.around(outer -> nesting.version());
                    assertThat(answer % 100).isBetween(before, answer / 100);
                    // A virtual thread may go on on another carrier.
                    TimeUnit.MICROSECONDS.sleep(200);
                }
                return null;
            }));
        }
        try {
            for (int version = 2; version <= 5; version++) {
                install(version);
            }
            rig.awaitAllRetired("nesting");
        } finally {
            stopped.set(true);
            threads.shutdown();
        }
        for (Future<?> caller : callers) {
            caller.get(60, TimeUnit.SECONDS);
        }
        assertThat(nesting.version()).isEqualTo(5);
    }

    private void install(int version) {
        Fixture.compile("nesting.c", """
                int version(void) { return VERSION; }
                int around(int (*inside)(int)) { return 100 * inside(VERSION) + version(); }
                """, rig.dropIn("nesting"), "-DVERSION=" + version);
        assertThat(rig.settled("nesting").reason).isNull();
    }

    static ExecutorService newThreadForEachTask() throws ReflectiveOperationException {
        return Runtime.version().feature() < 21
                ? Executors.newCachedThreadPool()
                : (ExecutorService) Executors.class
                        .getMethod("newVirtualThreadPerTaskExecutor")
                        .invoke(null);
    }
}
