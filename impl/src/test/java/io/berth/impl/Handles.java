package io.berth.impl;

import io.berth.api.bind.NullAllowed;
import io.berth.api.bind.Pointer;
import io.berth.api.bind.Retained;
import io.berth.api.bind.SizeT;
import io.berth.api.bind.Symbol;
import java.util.function.IntUnaryOperator;

/** What {@code handles.c} exports. */
interface Handles {
    interface Comparison {
        int compare(Pointer left, Pointer right);
    }

    int version();

    int live_counters();

    int counter_open(int start, Pointer[] out);

    int counter_next(@NullAllowed Pointer counter);

    void counter_close(Pointer counter);

    Pointer identity(@NullAllowed Pointer pointer);

    void sort(int[] values, @SizeT long count, Comparison comparison);

    void listen_with(@Retained IntUnaryOperator listener);

    @Symbol("notify")
    int notifyHere(int value);

    int notify_twice(int value);

    Pointer advance(Pointer pointer, Pointer[] untouched);

    int notify_from_thread(int value);

    Pointer table();

    default Pointer open(int start) {
        Pointer[] out = new Pointer[1];
        counter_open(start, out);
        return out[0];
    }
}
