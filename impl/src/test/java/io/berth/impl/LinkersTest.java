package io.berth.impl;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.bind.Critical;
import io.berth.api.bind.Errno;
import io.berth.api.bind.Length;
import io.berth.api.bind.NullAllowed;
import io.berth.fixtures.Fixture;
import io.berth.impl.call.link.Linkers;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The choice of linker, and the calls that the two make in different ways. */
class LinkersTest {
    private static final boolean FFM = Runtime.version().feature() >= 22;

    @SuppressWarnings("ArrayRecordComponent") // A fixed array of C is one.
    private record Wide(@Length(1000) long[] values) {}

    private interface Calls {
        @Critical
        long length_before(int[] values);

        @Critical
        int add_to(int count, double[] out, double[] in, @NullAllowed String label);

        Wide reversed(Wide wide);

        int fail(int code, @Errno int[] errno);
    }

    private static Rig rig;
    private static Calls calls;

    @BeforeAll
    static void bind() {
        rig = new Rig();
        Fixture.compile("calls.c", """
                #include <errno.h>
                #include <string.h>
                typedef struct { long values[1000]; } wide;
                long length_before(const int *values) { return values[-1]; }
                int add_to(int count, double *out, const double *in, const char *label) {
                    for (int i = 0; i < count; i++) out[i] += in[i];
                    return label ? (int)strlen(label) : -1;
                }
                wide reversed(wide in) {
                    wide out;
                    for (int i = 0; i < 1000; i++) out.values[i] = in.values[999 - i];
                    return out;
                }
                int fail(int code) { if (code) errno = code; return -code; }
                """, rig.dropIn("calls"));
        calls = rig.provider("calls").bind(Calls.class);
    }

    @AfterAll
    static void stop() throws InterruptedException {
        rig.close();
    }

    @Test
    void newJvmGetsFfmUnlessItAsksForJna() {
        assertThat(Linkers.best().getClass().getSimpleName()).isEqualTo(FFM ? "FfmLinker" : "JnaLinker");
        System.setProperty("berth.linker", "JNA");
        try {
            assertThat(Linkers.best().getClass().getSimpleName()).isEqualTo("JnaLinker");
        } finally {
            System.clearProperty("berth.linker");
        }
    }

    @Test
    void criticalFunctionSeesTheArrayItselfOnFfm() {
        // In HotSpot's heap, an array's length lies just before its elements.
        assertThat(calls.length_before(new int[12_345]) == 12_345).isEqualTo(FFM);
    }

    @Test
    void criticalFunctionGivesTheSameResultsOnBoth() {
        double[] out = {1, 2};
        assertThat(calls.add_to(2, out, new double[] {10, 20}, "grüß")).isEqualTo(6);
        assertThat(calls.add_to(2, out, out, null)).isEqualTo(-1);
        assertThat(calls.add_to(0, new double[0], new double[0], "")).isZero();
        assertThat(out).containsExactly(22, 44);
    }

    @Test
    void structTooWideForAMethodHandlePassesByValue() {
        assertThat(calls.reversed(new Wide(LongStream.range(0, 1000).toArray())).values())
                .isEqualTo(LongStream.range(0, 1000).map(i -> 999 - i).toArray());
    }

    @Test
    void errnoOfAnEarlierCallIsNotSeen() {
        int[] errno = new int[1];
        assertThat(calls.fail(34, errno)).isEqualTo(-34);
        assertThat(errno).containsExactly(34);
        calls.fail(0, errno);
        assertThat(errno).containsExactly(0);
    }
}
