package io.berth.bench.whole;

import java.util.function.DoubleSupplier;

/** Ordinary JNI code. Each call of it times a run of native calls, and returns the nanoseconds for one. */
public final class JniClient implements DoubleSupplier {
    private static final int CALLS = 200_000;

    static {
        System.loadLibrary("jni");
    }

    private static native int add(int a, int b);

    @Override
    public double getAsDouble() {
        long start = System.nanoTime();
        int sum = 0;
        for (int i = 0; i < CALLS; i++) {
            sum = add(sum, 1);
        }
        long nanos = System.nanoTime() - start;
        if (sum != CALLS) {
            throw new IllegalStateException("the sum is " + sum);
        }
        return (double) nanos / CALLS;
    }
}
