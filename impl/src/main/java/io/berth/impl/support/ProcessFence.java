package io.berth.impl.support;

import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A memory fence on every thread of the process at once. Only the operating system can make one, and not every system does. */
public final class ProcessFence {
    private static volatile @Nullable BooleanSupplier fence;

    private ProcessFence() {}

    /** Takes the system's fence, which tells whether it has worked. */
    public static void provide(BooleanSupplier system) {
        fence = system;
    }

    public static boolean isAvailable() {
        return fence != null;
    }

    /** Tells whether it has worked. If not, it may be tried again. */
    static boolean run() {
        BooleanSupplier system = fence;
        try {
            return system != null && system.getAsBoolean();
        } catch (OutOfMemoryError fullHeap) {
            return false;
        }
    }
}
