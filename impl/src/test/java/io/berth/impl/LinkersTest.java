package io.berth.impl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.berth.api.bind.Critical;
import io.berth.api.bind.Errno;
import io.berth.api.bind.Length;
import io.berth.api.bind.NullAllowed;
import io.berth.api.bind.Symbol;
import io.berth.api.bind.Variadic;
import io.berth.fixtures.Fixture;
import io.berth.impl.call.link.Linkers;
import io.berth.impl.support.Log;
import java.net.URLClassLoader;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The choice of linker, and the calls that they make in different ways. */
class LinkersTest {
    private static final boolean FFM = Runtime.version().feature() >= 22;
    private static final boolean ON_JNA = "jna".equals(System.getProperty("berth.linker"));

    @SuppressWarnings("ArrayRecordComponent") // A fixed array of C is one.
    private record Wide(@Length(1000) long[] values) {}

    private interface Calls {
        @Critical
        long length_before(int[] values);

        @Critical
        int add_to(int count, double[] out, double[] in, @NullAllowed String label);

        @Symbol("length_before")
        long lengthBeforeACopy(int[] values);

        @Critical
        String tail(byte[] text);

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
                const char *tail(const char *text) { return text + 1; }
                void count(int *fields) { for (int i = 0; i < 200; i++) fields[i] += i; }
                int fail(int code) { if (code) errno = code; return -code; }
                """, rig.dropIn("calls"));
        calls = rig.provider("calls").bind(Calls.class);
    }

    @AfterAll
    static void stop() throws InterruptedException {
        rig.close();
    }

    @Test
    void jvmGetsItsQuickestLinkerUnlessItAsksForAnother() {
        assertThat(chosenWith("")).isEqualTo(FFM ? "FfmLinker" : "JniLinker");
        assertThat(chosenWith(" jni")).isEqualTo("JniLinker");
        assertThat(chosenWith("JNA")).isEqualTo("JnaLinker");
    }

    private static String chosenWith(String wish) {
        String before = System.setProperty("berth.linker", wish);
        try {
            return Linkers.best(Log.SYSTEM).getClass().getSimpleName();
        } finally {
            System.getProperties().compute("berth.linker", (key, wished) -> before);
        }
    }

    @Test
    void onlyACriticalFunctionSeesTheArrayItself() {
        // In HotSpot's heap, an array's length lies just before its elements.
        assertThat(calls.length_before(new int[12_345]) == 12_345).isEqualTo(!ON_JNA);
        assertThat(calls.lengthBeforeACopy(new int[12_345])).isNotEqualTo(12_345);
    }

    @Test
    void resultThatPointsIntoAnArrayIsReadFromACopyEvenIfTheFunctionIsCritical() {
        assertThat(calls.tail(new byte[] {'a', 'b', 'c', 0})).isEqualTo("bc");
    }

    @Test
    @SuppressWarnings("UnusedMethod") // None of these binds.
    void variadicValueOfATypeThatCPromotesDoesNotBind() {
        interface Narrow {
            int fail(int code, @Variadic int first, float second);
        }
        interface Twice {
            int fail(int code, @Variadic int first, Object... rest);
        }
        interface Unfixed {
            int fail(@Variadic int first);
        }
        assertThatThrownBy(() -> rig.provider("calls").bind(Narrow.class))
                .hasMessage("Narrow.fail, parameter 3: C promotes a variadic float, so declare double");
        assertThatThrownBy(() -> rig.provider("calls").bind(Twice.class)).hasMessageContaining("have begun already");
        assertThatThrownBy(() -> rig.provider("calls").bind(Unfixed.class))
                .hasMessageContaining("needs a fixed parameter");
    }

    @Test
    void recordWithMoreFieldsThanAHandleTakesComesBackWhole() throws Exception {
        String fields = IntStream.range(0, 200).mapToObj(i -> "int f" + i).collect(Collectors.joining(", "));
        String source = """
                public interface Many {
                    record Fields(%s) {}
                    void count(Fields[] out);
                    default Object counted() { Fields[] out = new Fields[1]; count(out); count(out); return out[0]; }
                }""".formatted(fields);
        try (URLClassLoader loader = rig.compile("Many", source)) {
            Class<?> type = loader.loadClass("Many");
            assertThat(type.getMethod("counted").invoke(rig.provider("calls").bind(type)))
                    .asString()
                    .contains("[f0=0, f1=2,", "f199=398]");
        }
    }

    @Test
    void criticalFunctionGivesTheSameResultsOnEach() {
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
