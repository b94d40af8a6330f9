package io.berth.impl.differential;

import io.berth.api.Lease;
import io.berth.api.bind.Pointer;
import io.berth.api.bind.Slot;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** A table of functions that start threads, unwind, and keep thread-local values with destructors. */
final class Rust implements Questions {
    interface C {
        Pointer words();
    }

    interface Table {
        @Slot(0)
        int distinct(String text);

        @Slot(1)
        int applyOnAThread(IntUnaryOperator step, int value);

        @Slot(2)
        int catchesPanic();
    }

    @Override
    public List<?> ask(Lease lease) {
        C c = lease.bind(C.class);
        Table table = c.words().bindTable(Table.class);
        return List.of(
                table.distinct("to be or not to be"), table.applyOnAThread(i -> i + 1, 41), table.catchesPanic());
    }
}
