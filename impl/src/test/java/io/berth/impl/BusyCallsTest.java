package io.berth.impl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.berth.api.Lease;
import io.berth.api.bind.ByReference;
import io.berth.api.bind.Errno;
import io.berth.api.bind.Pointer;
import io.berth.api.bind.Variadic;
import io.berth.fixtures.Fixture;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A thread that calls often keeps its lane, its frame and its memory from call to call. No call sees anything of the one before. */
class BusyCallsTest {
    private static final int CALLS = 1000;

    private record Point(byte tag, double x) {}

    private interface Calls {
        Pointer handle();

        int peek(Pointer handle);

        int length(String text);

        void add(int[] out, int[] in, int count);

        int apply(IntUnaryOperator first, IntUnaryOperator second, int value);

        double by_value(Point point);

        int padding(@ByReference Point point);

        int fail(int code, @Errno int[] errno);

        int total(int count, @Variadic int first, int second);
    }

    private static Rig rig;
    private static Lease lease;
    private static Calls calls;

    @BeforeAll
    static void bind() {
        rig = new Rig();
        Fixture.compile("busy.c", """
                #include <errno.h>
                #include <stdarg.h>
                #include <string.h>
                typedef struct { char tag; double x; } point;
                static int kept = 7;
                int *handle(void) { return &kept; }
                int peek(int *handle) { return *handle; }
                int length(const char *text) { return (int)strlen(text); }
                void add(int *out, const int *in, int count) { while (count--) out[count] += in[count]; }
                int apply(int (*first)(int), int (*second)(int), int value) { return second(first(value)); }
                double by_value(point p) { return p.tag + p.x; }
                int padding(const char *p) { return p[1] | p[7]; }
                int fail(int code) { return -(errno = code); }
                int total(int count, ...) {
                    va_list list;
                    va_start(list, count);
                    int sum = 0;
                    while (count--) sum += va_arg(list, int);
                    va_end(list);
                    return sum;
                }
                """, rig.dropIn("busy"));
        lease = rig.provider("busy").acquire();
        calls = lease.bind(Calls.class);
    }

    @AfterAll
    static void stop() throws InterruptedException {
        lease.close();
        rig.close();
    }

    @Test
    void arraysAndTextsOfEverySizeAroundTheKeptMemoryArriveAndComeBack() {
        for (int size = 0; size < 1200; size++) {
            int[] in = IntStream.range(0, size).toArray();
            int[] out = new int[size];
            calls.add(out, in, size);
            calls.add(out, out, size);
            assertThat(out).isEqualTo(IntStream.range(0, size).map(i -> 2 * i).toArray());
            assertThat(calls.length("库".repeat(size))).isEqualTo(3 * size);
            assertThat(calls.length("x".repeat(size / 2))).isEqualTo(size / 2);
            assertThat(calls.padding(new Point((byte) 1, 2))).isZero();
        }
    }

    @Test
    void callThatFailsLeavesNothingForTheNext() {
        for (int i = 0; i < CALLS; i++) {
            assertThatThrownBy(() -> calls.apply(value -> 1 / value, value -> value, 0))
                    .isInstanceOf(ArithmeticException.class);
            assertThatThrownBy(() -> calls.apply(value -> value, null, 0)).isInstanceOf(NullPointerException.class);
            assertThat(calls.apply(value -> value + 1, value -> 2 * value, i)).isEqualTo(2 * i + 2);

            int[] out = {1};
            assertThatThrownBy(() -> calls.add(out, null, 1)).isInstanceOf(NullPointerException.class);
            assertThatThrownBy(() -> calls.length("a\ud800")).hasMessageContaining("half a surrogate pair");
            out[0] = 5;
            calls.add(out, new int[] {i}, 1);
            assertThat(out).containsExactly(5 + i);
        }
    }

    @Test
    void callsFromCallbacksHaveFramesOfTheirOwn() {
        for (int i = 0; i < CALLS; i++) {
            assertThat(nested(8)).isEqualTo(36);
        }
    }

    private static int nested(int depth) {
        return depth == 0
                ? 0
                : calls.apply(value -> nested(value - 1), sum -> sum + calls.length("x".repeat(depth)), depth);
    }

    @Test
    void closedFrameKeepsNoArgument() {
        List<WeakReference<Object>> arguments = new ArrayList<>();
        for (int i = 0; i < CALLS; i++) {
            arguments = passedAndDropped();
        }
        List<WeakReference<Object>> last = arguments;
        Rig.await("the arguments' collection").until(() -> {
            System.gc();
            return last.stream().allMatch(argument -> argument.refersTo(null));
        });
    }

    private static List<WeakReference<Object>> passedAndDropped() {
        int[] array = {1};
        IntUnaryOperator callback = value -> array[0];
        calls.add(array, array, 1);
        calls.apply(callback, callback, 0);
        return List.of(new WeakReference<>(array), new WeakReference<>(callback));
    }

    @Test
    void callsThatReturnANumberAllocateNothing() {
        Pointer handle = calls.handle();
        int[] cell = new int[1];
        Point point = new Point((byte) 1, 2);
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        boolean onJna = "jna".equals(System.getProperty("berth.linker"));
        Rig.await("compiled calls").until(() -> {
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < 20_000; i++) {
                calls.peek(handle);
                calls.length("grüß");
                calls.add(cell, cell, 1);
                calls.padding(point);
                // JNA boxes for these.
                if (!onJna) {
                    calls.apply(value -> value + 1000, value -> value, i);
                    calls.by_value(point);
                    calls.fail(1000, cell);
                    calls.total(2, i, 1000);
                }
            }
            return threads.getCurrentThreadAllocatedBytes() - before < 20_000;
        });
    }
}
