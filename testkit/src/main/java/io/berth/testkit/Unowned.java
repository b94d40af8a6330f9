package io.berth.testkit;

import io.berth.impl.call.bind.Contract;
import io.berth.impl.call.bind.Contracts;
import io.berth.impl.call.bind.GenerationContext;
import io.berth.impl.call.bind.Holder;
import io.berth.impl.call.bind.Owner;
import io.berth.impl.call.bind.RetainedCallbacks;
import io.berth.impl.support.Gate;
import io.berth.impl.support.Lane;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Stands in for a lease while a pointer is still in the fake's hands. It never closes. */
final class Unowned implements Owner, Holder {
    private static final GenerationContext CONTEXT =
            new GenerationContext("the fake", 0, HeapLinker.INSTANCE, List.of());

    private final Contracts contracts = new Contracts();
    private final Gate gate = new Gate();

    @Override
    public GenerationContext context() {
        return CONTEXT;
    }

    @Override
    public Holder holder() {
        return this;
    }

    @Override
    public String label() {
        return "the fake";
    }

    @Override
    public boolean hasEnded() {
        return false;
    }

    @Override
    public Contracts contracts() {
        return contracts;
    }

    @Override
    public @Nullable Lane tryEnter() {
        return gate.tryEnterLane();
    }

    @Override
    public RetainedCallbacks retainedCallbacks() {
        return new RetainedCallbacks(this, gate);
    }

    @Override
    public <T> T bindTable(Class<T> type, Contract contract, long[] addresses) {
        throw HeapLinker.noTables();
    }
}
