package io.berth.bench.rig;

import io.berth.api.bind.Critical;
import io.berth.api.bind.Symbol;
import java.nio.DoubleBuffer;
import java.util.function.IntUnaryOperator;

/** What {@code sample.c} exports. */
public interface Sample {
    int version();

    int add(int a, int b);

    int length(String text);

    int apply(IntUnaryOperator step, int value);

    double sum(double[] values, int count);

    @Symbol("sum")
    double sumOfBuffer(DoubleBuffer values, int count);

    @Critical
    @Symbol("sum")
    double sumInPlace(double[] values, int count);
}
