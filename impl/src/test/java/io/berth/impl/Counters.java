package io.berth.impl;

import io.berth.api.bind.NullAllowed;
import io.berth.api.bind.Pointer;

/** What {@code handles.c} exports, but for its callbacks. */
interface Counters {
    int version();

    int live_counters();

    int counter_open(int start, Pointer[] out);

    int counter_next(@NullAllowed Pointer counter);

    void counter_close(Pointer counter);

    Pointer identity(@NullAllowed Pointer pointer);

    Pointer advance(Pointer pointer, Pointer[] untouched);

    Pointer table();

    default Pointer open(int start) {
        Pointer[] out = new Pointer[1];
        counter_open(start, out);
        return out[0];
    }
}
