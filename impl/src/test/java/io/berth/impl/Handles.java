package io.berth.impl;

import io.berth.api.bind.Pointer;
import io.berth.api.bind.Retained;
import io.berth.api.bind.SizeT;
import io.berth.api.bind.Symbol;
import java.util.function.IntUnaryOperator;

/** What {@code handles.c} exports. */
interface Handles extends Counters {
    interface Comparison {
        int compare(Pointer left, Pointer right);
    }

    void sort(int[] values, @SizeT long count, Comparison comparison);

    void listen_with(@Retained IntUnaryOperator listener);

    @Symbol("notify")
    int notifyHere(int value);

    int notify_twice(int value);

    int notify_from_thread(int value);
}
