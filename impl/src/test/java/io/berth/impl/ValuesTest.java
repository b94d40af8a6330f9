package io.berth.impl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.berth.api.BackendException;
import io.berth.api.BackendProvider;
import io.berth.api.MissingSymbolException;
import io.berth.api.bind.CEnum;
import io.berth.api.bind.CLong;
import io.berth.api.bind.Errno;
import io.berth.api.bind.NullAllowed;
import io.berth.api.bind.SizeT;
import io.berth.api.bind.Symbol;
import io.berth.fixtures.Fixture;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Values that cross between Java and C on a provider's binding, wherever the backend runs. */
@ParameterizedClass(name = "isolation = {0}")
@ValueSource(strings = {"none", "process"})
class ValuesTest {
    private enum Colour {
        RED,
        GREEN
    }

    private enum Status implements CEnum {
        BUSY(5),
        LOCKED(6);

        private final int value;

        Status(int value) {
            this.value = value;
        }

        @Override
        public int value() {
            return value;
        }
    }

    private interface Values {
        byte negate8(byte x);

        short negate16(short x);

        double mix(byte a, short b, int c, long d, float e, double f);

        float half(float x);

        @CLong
        long twice(@CLong long x);

        boolean invert(boolean x);

        @SizeT
        long length(String text);

        @Symbol("length")
        long lengthOrNull(@NullAllowed String text);

        String greeting(boolean present);

        String after(String text, byte mark);

        @Symbol("address")
        long addressOrNull(@NullAllowed int[] memory);

        void scale(int count, double[] out, double[] in, double factor);

        void bump(byte[] a, short[] b, int[] c, long[] d, float[] e, boolean[] f);

        Colour next_colour(Colour colour);

        @Symbol("next_colour")
        Status nextStatus(Status status);

        long total_length(String[] texts);

        int format(byte[] out, @SizeT long size, String pattern, Object... values);

        int fail_with(int code, @Errno int[] errno, Object... unused);

        @Symbol(optional = true)
        int not_there();

        default long quadruple(long x) {
            return twice(twice(x));
        }
    }

    @Parameter
    String isolation;

    private static Rig rig;
    private static BackendProvider provider;
    private static Values values;

    @BeforeParameterizedClassInvocation
    static void bind(String isolation) {
        rig = new Rig();
        Stream.of("values", "jdk", "m").forEach(name -> rig.declare(name, Map.of("isolation", isolation)));
        provider = rig.install("values", "values.c");
        values = provider.bind(Values.class);
    }

    @AfterParameterizedClassInvocation
    static void stop() throws InterruptedException {
        rig.close();
    }

    @Test
    void privateInterfaceIsImplementedByAGeneratedClass() {
        assertThat(Proxy.isProxyClass(values.getClass())).isFalse();
        assertThat(values.quadruple(3)).isEqualTo(12);
    }

    @Test
    void numbersKeepTheirSignAndWidth() {
        assertThat(values.negate8((byte) 100)).isEqualTo((byte) -100);
        assertThat(values.negate16((short) -30_000)).isEqualTo((short) 30_000);
        assertThat(values.mix((byte) -1, (short) -2, -3, 1L << 40, 0.5f, 0.25)).isEqualTo((1L << 40) - 5.25);
        assertThat(values.half(3)).isEqualTo(1.5f);
        assertThat(values.twice(1L << 40)).isEqualTo(1L << 41);
        assertThat(values.invert(true)).isFalse();
        assertThat(values.invert(false)).isTrue();
    }

    @Test
    void stringsAreUtf8BothWays() {
        assertThat(values.length("grüß 🚢")).isEqualTo(11);
        assertThat(values.length("")).isZero();
        assertThat(values.greeting(true)).isEqualTo("grüß 🚢");
        assertThat(values.greeting(false)).isNull();
        assertThat(values.total_length(new String[] {"a", "", "üb"})).isEqualTo(4);
    }

    @Test
    void resultThatPointsIntoAnArgumentIsReadBeforeThatIsFreed() {
        assertThat(values.after("key=value", (byte) '=')).isEqualTo("value");
    }

    @Test
    void nullPassesOnlyWhereItIsAllowed() {
        assertThat(values.lengthOrNull(null)).isEqualTo(-1);
        assertThat(values.addressOrNull(null)).isZero();
        assertThatNullPointerException()
                .isThrownBy(() -> values.length(null))
                .withMessageContaining("Values.length, parameter 1");
        assertThatNullPointerException()
                .isThrownBy(() -> values.scale(1, new double[1], null, 1))
                .withMessageContaining("parameter 3");
        assertThatNullPointerException()
                .isThrownBy(() -> values.scale(1, null, null, 1))
                .withMessageContaining("parameter 2");
        assertThatNullPointerException().isThrownBy(() -> values.next_colour(null));
        assertThatNullPointerException()
                .isThrownBy(() -> values.total_length(new String[] {"a", null}))
                .withMessageContaining("element 1");
    }

    @Test
    void stringThatCWouldNotGetWholeIsRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> values.length("a\ud83d"))
                .withMessageContaining("half a surrogate pair at index 1");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> values.length("a\0b"))
                .withMessageContaining("NUL at index 1");
    }

    @Test
    void arraysComeBackChanged() {
        byte[] a = {1};
        short[] b = {2};
        int[] c = {3};
        long[] d = {4};
        float[] e = {5};
        boolean[] f = {false};
        values.bump(a, b, c, d, e, f);
        assertThat(new Object[] {a[0], b[0], c[0], d[0], e[0], f[0]})
                .containsExactly((byte) 2, (short) 3, 4, 5L, 6f, true);

        double[] out = new double[2];
        values.scale(2, out, new double[] {1, 2}, 10);
        assertThat(out).containsExactly(10, 20);
    }

    @Test
    void arrayPassedTwiceKeepsTheResult() {
        double[] both = {1, 2};
        values.scale(2, both, both, 10);
        assertThat(both).containsExactly(10, 20);
    }

    @Test
    void enumsAreOrdinalsOrTheirOwnValues() {
        assertThat(values.next_colour(Colour.RED)).isEqualTo(Colour.GREEN);
        assertThat(values.nextStatus(Status.BUSY)).isEqualTo(Status.LOCKED);
        assertThatThrownBy(() -> values.nextStatus(Status.LOCKED))
                .isInstanceOf(BackendException.class)
                .hasMessageContaining("is 7, which no constant of Status has");
    }

    @Test
    void variadicValuesArePromotedAsInC() {
        byte[] out = new byte[100];
        int length = values.format(
                out,
                out.length,
                "%d %d %ld %.1f %.2f %s %d %p",
                (byte) -1,
                true,
                1L << 40,
                1.5f,
                2.25,
                "ü",
                Status.BUSY,
                null);
        assertThat(new String(out, 0, length, UTF_8)).isEqualTo("-1 1 1099511627776 1.5 2.25 ü 5 (nil)");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> values.format(out, 1, "", new Object()))
                .withMessageContaining("value 1");
    }

    @Test
    void errnoIsThatOfThisCall() {
        int[] errno = {-1};
        assertThat(values.fail_with(34, errno)).isEqualTo(-1);
        assertThat(errno).containsExactly(34);
        values.fail_with(0, errno);
        assertThat(errno).containsExactly(0);
    }

    @Test
    void optionalFunctionFailsOnlyWhenCalled() {
        assertThat(provider.has("not_there")).isFalse();
        assertThat(provider.has("twice")).isTrue();
        assertThat(provider.has("strlen")).as("the C library's").isFalse();
        assertThatThrownBy(values::not_there)
                .isInstanceOf(MissingSymbolException.class)
                .hasMessageContaining("Values.not_there");
    }

    @Test
    void interfaceOfTheJdkBindsToo() {
        Fixture.compile("jdk.c", "double applyAsDouble(double x) { return x + 1; }", rig.dropIn("jdk"));
        DoubleUnaryOperator increment = rig.provider("jdk").bind(DoubleUnaryOperator.class);
        assertThat(increment.andThen(increment).applyAsDouble(1)).isEqualTo(3);
    }

    @Test
    void cRuntimeServesBehindItsLinkerScriptWithoutACopy() {
        interface Maths {
            double cos(double x);
        }
        assertThat(rig.provider("m").bind(Maths.class).cos(0)).isEqualTo(1);
        assertThat(rig.settled("m").library).endsWith("/libm.so.6");
    }
}
