package io.berth.impl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.berth.api.bind.Errno;
import io.berth.api.bind.SizeT;
import io.berth.api.bind.Symbol;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Buffers and callbacks, wherever the backend runs. */
@ParameterizedClass(name = "isolation = {0}")
@ValueSource(strings = {"none", "process"})
class BuffersAndCallbacksTest {
    interface Function {
        int call(int x, String text);
    }

    private interface Values {
        long address(ByteBuffer memory);

        @Symbol("scale")
        void scaleBuffer(int count, DoubleBuffer out, DoubleBuffer in, double factor);

        @Symbol("scale")
        void scaleBufferInFrame(int count, DoubleBuffer out, DoubleBuffer in, double factor, @Errno int[] errno);

        int apply(Function function, int x);

        @SizeT
        long length(String text);
    }

    @AutoClose
    private static final Rig RIG = new Rig();

    private final boolean inProcess;
    private final Values values;

    BuffersAndCallbacksTest(String isolation) {
        inProcess = isolation.equals("none");
        RIG.declare("values", Map.of("isolation", isolation));
        values = RIG.install("values", "values.c").bind(Values.class);
    }

    @Test
    void directBufferIsPassedFromItsPositionAndInPlaceWhereItCanBe() {
        ByteBuffer bytes = ByteBuffer.allocateDirect(32).order(ByteOrder.nativeOrder());
        long start = values.address(bytes);
        if (inProcess) {
            assertThat(values.address(bytes.duplicate().position(5))).isEqualTo(start + 5);
        }

        DoubleBuffer doubles =
                bytes.asDoubleBuffer().put(0, new double[] {1, 2, 3, 4}).position(2);
        values.scaleBuffer(1, doubles, doubles, 10);
        values.scaleBufferInFrame(2, doubles, doubles, 2, new int[1]);
        assertThat(new double[] {doubles.get(0), doubles.get(1), doubles.get(2), doubles.get(3)})
                .containsExactly(1, 2, 60, 8);
    }

    @Test
    void bufferThatCWouldMisreadIsRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> values.address(ByteBuffer.allocate(8)))
                .withMessageContaining("heap buffer");
        DoubleBuffer swapped =
                ByteBuffer.allocateDirect(8).order(ByteOrder.BIG_ENDIAN).asDoubleBuffer();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> values.scaleBuffer(1, swapped, swapped, 1))
                .withMessageContaining("BIG_ENDIAN");
    }

    @Test
    void callbackRunsDuringItsCallAndMayCallInAgain() {
        assertThat(values.apply((x, text) -> text == null ? x : (int) values.length(text) * 100, 1))
                .isEqualTo(402);
    }

    @Test
    void callbackMustNotBeNull() {
        assertThatNullPointerException().isThrownBy(() -> values.apply(null, 1));
    }

    @Test
    void callbacksFirstExceptionIsRethrownWhenTheCallReturns() {
        assertThatThrownBy(() -> values.apply(
                        (x, text) -> {
                            throw new IllegalStateException("call " + x);
                        },
                        1))
                .isInstanceOf(IllegalStateException.class)
                .hasMessage("call 1");
        assertThat(values.apply((x, text) -> x, 1)).isEqualTo(3);
    }
}
