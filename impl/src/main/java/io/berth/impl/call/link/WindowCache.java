package io.berth.impl.call.link;

import org.jspecify.annotations.Nullable;

/**
 * Windows on this process's address space, so that a call makes none. One starts at each gibibyte and reaches into the
 * next. Making a window touches no memory, and so it does not matter that most of it is not mapped.
 */
final class WindowCache {
    static final int REACH_BYTES = 1 << 20;

    private static final int SHIFT = 30;
    private static final int WINDOW_BYTES = (1 << SHIFT) + REACH_BYTES;
    private static final int SLOTS = 256;

    /** No buffer starts at {@code NULL}, and no block lies this low. */
    private static final long LOWEST_ADDRESS = 64;

    private final LocalMemory memory;

    /** A window is immutable, so threads that race here only make one twice. */
    private final @Nullable Window[] slots = new Window[SLOTS];

    WindowCache(LocalMemory memory) {
        this.memory = memory;
    }

    static boolean covers(long address, int bytes) {
        return address >= LOWEST_ADDRESS && bytes <= REACH_BYTES;
    }

    Window around(long address) {
        long start = address >>> SHIFT == 0 ? LOWEST_ADDRESS : address >>> SHIFT << SHIFT;
        int slot = (int) (address >>> SHIFT) & (SLOTS - 1);
        Window window = slots[slot];
        if (window == null || window.start() != start) {
            window = new Window(start, memory.wrap(start, WINDOW_BYTES));
            slots[slot] = window;
        }
        return window;
    }
}
