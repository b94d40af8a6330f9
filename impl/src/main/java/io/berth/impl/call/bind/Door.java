package io.berth.impl.call.bind;

import java.util.function.IntFunction;

/** Where a binding gets its passes. */
public interface Door extends IntFunction<CallGuard> {
    /** Returns a pass for a method's first call, or in place of one that has closed. Throws if no call can be made. */
    @Override
    CallGuard apply(int method);
}
