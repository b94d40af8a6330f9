package io.berth.bench.calls;

import io.berth.api.bind.ByReference;
import io.berth.api.bind.Errno;
import io.berth.api.bind.Pointer;
import io.berth.api.bind.Variadic;

/** The functions of {@code sample.c} that have the shapes of a real C API. They bind on a lease. */
interface Shapes {
    record Point(int x, double y) {}

    Pointer counter();

    int count_up(Pointer counter, int step);

    int divide(int a, int b, int[] remainder);

    double by_value(Point point);

    double by_reference(@ByReference Point point);

    int failing(int code, @Errno int[] errno);

    int total(int count, @Variadic int first, int second);
}
