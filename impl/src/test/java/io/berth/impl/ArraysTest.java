package io.berth.impl;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.bind.Errno;
import io.berth.api.bind.Symbol;
import io.berth.fixtures.Fixture;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What comes back from the copy of an array. Another thread's write is made while C is known to be waiting. */
class ArraysTest {
    private record Count(int value) {}

    private record Label(String text) {}

    private interface Calls {
        int waiting();

        void release();

        @Symbol("fill")
        void bytes(byte[] values, long offset, long count);

        @Symbol("fill")
        void shorts(short[] values, long offset, long count);

        @Symbol("fill")
        void ints(int[] values, long offset, long count);

        @Symbol("fill")
        void longs(long[] values, long offset, long count);

        @Symbol("fill")
        void floats(float[] values, long offset, long count);

        @Symbol("fill")
        void doubles(double[] values, long offset, long count);

        @Symbol("fill")
        void inAFrame(int[] values, long offset, long count, @Errno int[] errno);

        @Symbol("fill")
        void records(Count[] values, long offset, long count);

        void advance(Label[] values);
    }

    private static Rig rig;

    @BeforeAll
    static void install() {
        rig = new Rig();
        Path library = Fixture.compile("arrays.c", """
                #include <sched.h>
                #include <string.h>
                static _Atomic int inside;
                int waiting(void) { return inside; }
                void release(void) { inside = 0; }
                void fill(char *values, long offset, long count) {
                    for (inside = 1; inside;) sched_yield();
                    memset(values + offset, 1, count);
                }
                void advance(char **values) { ++*values[1]; }
                """, rig.dropIn("none"));
        rig.declare("process", Map.of("library", library.toString(), "isolation", "process"));
    }

    @AfterAll
    static void stop() throws InterruptedException {
        rig.close();
    }

    private static void during(Calls calls, Runnable call, Runnable write) {
        CompletableFuture<Void> running = CompletableFuture.runAsync(call, task -> new Thread(task).start());
        Rig.await("the call").until(() -> calls.waiting() == 1);
        write.run();
        calls.release();
        running.join();
    }

    @ParameterizedTest
    @ValueSource(strings = {"none", "process"})
    void anotherThreadsWriteStandsBesideWhatCHasWritten(String backend) {
        Calls calls = rig.provider(backend).bind(Calls.class);
        byte[] bytes = new byte[3];
        short[] shorts = new short[3];
        int[] ints = new int[3];
        long[] longs = new long[3];
        float[] floats = new float[3];
        double[] doubles = new double[3];
        int[] framed = new int[3];
        during(calls, () -> calls.bytes(bytes, 1, 2), () -> bytes[0] = 7);
        during(calls, () -> calls.shorts(shorts, 2, 4), () -> shorts[0] = 7);
        during(calls, () -> calls.ints(ints, 4, 5), () -> ints[0] = 7);
        during(calls, () -> calls.longs(longs, 8, 1), () -> longs[0] = 7);
        during(calls, () -> calls.floats(floats, 4, 1), () -> floats[0] = 7);
        during(calls, () -> calls.doubles(doubles, 16, 1), () -> doubles[0] = 7);
        during(calls, () -> calls.inAFrame(framed, 4, 1, new int[1]), () -> framed[0] = 7);
        assertThat(bytes).containsExactly(7, 1, 1);
        assertThat(shorts).containsExactly((short) 7, (short) 0x101, (short) 0x101);
        assertThat(ints).containsExactly(7, 0x1010101, 1);
        assertThat(longs).containsExactly(7, 1, 0);
        assertThat(floats).containsExactly(7, Float.MIN_VALUE, 0);
        assertThat(doubles).containsExactly(7, 0, Double.MIN_VALUE);
        assertThat(framed).containsExactly(7, 1, 0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"none", "process"})
    void largeArrayOfAnOddLengthComesBackToItsLastElement(String backend) {
        Calls calls = rig.provider(backend).bind(Calls.class);
        byte[] bytes = new byte[3_000_001];
        byte[] expected = bytes.clone();
        Arrays.fill(expected, 50_001, expected.length, (byte) 1);
        expected[50_000] = 7;
        during(calls, () -> calls.bytes(bytes, 50_001, bytes.length - 50_001), () -> bytes[50_000] = 7);
        assertThat(Arrays.mismatch(bytes, expected)).isEqualTo(-1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"none", "process"})
    void recordsComeBackIfTheyOrWhatTheyPointToHaveChangedOrIfTheyWereNull(String backend) {
        Calls calls = rig.provider(backend).bind(Calls.class);
        Count[] counts = {new Count(0), new Count(0), null};
        during(calls, () -> calls.records(counts, 4, 1), () -> counts[0] = new Count(7));
        assertThat(counts).containsExactly(new Count(7), new Count(1), new Count(0));

        Label untouched = new Label("a");
        Label[] labels = {untouched, new Label("b")};
        calls.advance(labels);
        assertThat(labels[0]).isSameAs(untouched);
        assertThat(labels[1]).isEqualTo(new Label("c"));
    }
}
