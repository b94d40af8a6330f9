package io.berth.impl.serve;

import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * What is left of code that has retired.
 *
 * @param keptBecause why it is still mapped in this process, or null if it is not
 * @param mayCallBack whether native code may still call the retained callback at an address
 */
public record Retirement(@Nullable String keptBecause, LongPredicate mayCallBack) {
    public static final Retirement COMPLETE = new Retirement(null, address -> false);
    public static final Retirement UNFINISHED = new Retirement("it has not finished unloading", address -> true);
}
