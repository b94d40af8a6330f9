package io.berth.impl.support;

import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;

/** Ends work whose result nobody wants any more. */
public final class Cancellation {
    private Cancellation() {}

    public static void unless(BooleanSupplier wanted) {
        if (!wanted.getAsBoolean()) {
            throw new CancellationException();
        }
    }
}
