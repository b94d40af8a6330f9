package io.berth.impl.marshal;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Where a binding's calls get their passes. */
public interface Door extends Function<@Nullable Pass, Pass> {
    /**
     * Returns a pass to try, or throws if the call cannot be made.
     *
     * @param refused null at first, and then the pass that has turned out to be closed
     */
    @Override
    Pass apply(@Nullable Pass refused);
}
