package io.berth.impl.load.isolated;

import io.berth.impl.os.SystemCall;
import io.berth.impl.support.Retry;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Four bytes that the container and a host both change, and on which a thread can sleep until the other side has. */
record SharedWord(ByteBuffer memory, int offset, long address) {
    private static final VarHandle INT = MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.nativeOrder());
    private static final long WAIT = 0;
    private static final long WAKE = 1;
    private static final long NANOS_A_SECOND = 1_000_000_000;

    int get() {
        return (int) INT.getVolatile(memory, offset);
    }

    int getAndSet(int value) {
        return (int) INT.getAndSet(memory, offset, value);
    }

    boolean compareAndSet(int expected, int value) {
        return INT.compareAndSet(memory, offset, expected, value);
    }

    void add(int amount) {
        int unused = (int) INT.getAndAdd(memory, offset, amount);
    }

    /** Sleeps if it still has a value. This may return early, and an interrupt does not end it. */
    void sleepWhile(int value, long nanos) {
        SystemCall.FUTEX.make(address, WAIT, (long) value, new long[] {nanos / NANOS_A_SECOND, nanos % NANOS_A_SECOND});
    }

    /** Somebody would wait for ever if this were left undone, so it outlasts a full heap. */
    void wake() {
        while (true) {
            try {
                SystemCall.FUTEX.make(address, WAKE, (long) Integer.MAX_VALUE);
                return;
            } catch (OutOfMemoryError fullHeap) {
                Retry.pause();
            }
        }
    }
}
