package io.berth.impl.serve;

import io.berth.api.op.Catalogue;
import io.berth.impl.call.bind.Contract;
import io.berth.impl.call.bind.GenerationContext;
import io.berth.impl.call.bind.Linkage;
import io.berth.impl.call.link.Linker;
import io.berth.impl.call.op.Engine;
import io.berth.impl.declare.Declaration;
import io.berth.impl.os.Mappings;
import io.berth.impl.support.Refusal;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a generation runs. */
public interface Code {
    Linker linker();

    /** Maps and initialises it, once; later calls have the first one's outcome. Any thread may call this. */
    void load() throws Refusal;

    boolean isLoaded();

    /** Returns why {@link #load} failed, if it did. */
    @Nullable
    Refusal failure();

    LossSignal lossSignal();

    /** Returns what it says of itself, if an adapter knows it. This loads nothing. */
    default @Nullable Catalogue catalogue() {
        return null;
    }

    /** Returns its ops, if an adapter knows it and it is loaded. */
    default @Nullable Engine engine() {
        return null;
    }

    /** Asked only once it is loaded. */
    boolean has(String symbol);

    /** Asked only once it is loaded. */
    Linkage link(Contract contract, GenerationContext context);

    /** Returns its symbols, if they lie in this process. Asked only once it is loaded. */
    default Optional<LocalSymbols> localSymbols() {
        return Optional.empty();
    }

    /** Returns where its private copies were mapped in this process when it loaded. */
    default Mappings mappings() {
        return Mappings.NONE;
    }

    /** Follows an edit of its declaration that needs no new generation. */
    default void adopt(Declaration edited) {}

    /** Ends it, when no call is running and none can follow. */
    Retirement retire();
}
