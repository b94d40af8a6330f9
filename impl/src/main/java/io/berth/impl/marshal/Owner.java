package io.berth.impl.marshal;

import io.berth.impl.support.Gate;
import org.jspecify.annotations.Nullable;

/** The hold on a generation through which a call is made, and to which the pointers from that call belong. */
public interface Owner {
    Realm realm();

    Contracts contracts();

    /** Keeps the hold from ending until the returned gate is left. Returns null if it has ended. */
    @Nullable
    Gate tryEnter();

    /** Returns the callbacks that C keeps. Only a lease has them. */
    RetainedCallbacks retainedCallbacks();

    /** Binds a table whose slots, in the order of the contract's methods, hold these addresses. Only a lease can. */
    <T> T bindTable(Class<T> type, Contract contract, long[] addresses);
}
