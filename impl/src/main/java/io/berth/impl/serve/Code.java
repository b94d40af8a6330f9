package io.berth.impl.serve;

import io.berth.impl.ffi.Linker;
import io.berth.impl.marshal.Contract;
import io.berth.impl.marshal.Linkage;
import io.berth.impl.marshal.Realm;
import io.berth.impl.support.Refusal;

/** What a generation runs. */
public interface Code {
    Linker linker();

    /** Maps and initialises it, once; later calls have the first one's outcome. Any thread may call this. */
    void load() throws Refusal;

    boolean isLoaded();

    /** Asked only once it is loaded. */
    boolean has(String symbol);

    /** Asked only once it is loaded. */
    Linkage link(Contract contract, Realm realm);

    /** Ends it, when no call is running and none can follow. Returns whether it is still mapped. */
    boolean retire();
}
