package io.berth.impl.load.isolated;

import io.berth.impl.call.link.CallPlan;
import java.util.Arrays;

/** What a host does for the container beside calling the library. Each has the number that {@code protocol.h} gives it. */
enum Service {
    COPY(0),
    TEXT_LENGTH(1),
    OPEN(2),
    SYMBOL(3),
    LOADER_ERROR(4),
    NEW_THUNKS(5),
    CHANGED_SIGNAL(6);

    private final int number;

    Service(int number) {
        this.number = number;
    }

    static boolean is(long function) {
        return function >= 0 && function <= CHANGED_SIGNAL.number;
    }

    long call(HostProcess process, long... arguments) {
        long[] words = Arrays.copyOf(arguments, CallPlan.REGISTERS);
        process.call(number, words);
        return words[0];
    }
}
