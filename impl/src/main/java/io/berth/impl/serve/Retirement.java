package io.berth.impl.serve;

import io.berth.impl.support.Failure;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * What is left of code that has retired.
 *
 * @param keptBecause why it is still mapped in this process, or null if it is not
 * @param mayCallBack whether native code may still call the retained callback at an address
 * @param badExit how its process has failed to exit in good order, if it has
 */
public record Retirement(
        @Nullable String keptBecause,
        LongPredicate mayCallBack,
        @Nullable Failure badExit) {
    public static final Retirement COMPLETE = new Retirement(null, address -> false);
    public static final Retirement UNFINISHED = new Retirement("it has not finished unloading", address -> true);

    public Retirement(@Nullable String keptBecause, LongPredicate mayCallBack) {
        this(keptBecause, mayCallBack, null);
    }

    public static Retirement after(Failure badExit) {
        return new Retirement(null, address -> false, badExit);
    }
}
