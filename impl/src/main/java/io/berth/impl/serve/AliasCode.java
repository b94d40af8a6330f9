package io.berth.impl.serve;

import io.berth.api.op.Catalogue;
import io.berth.impl.call.bind.Contract;
import io.berth.impl.call.bind.GenerationContext;
import io.berth.impl.call.bind.Linkage;
import io.berth.impl.call.link.Linker;
import io.berth.impl.call.op.Engine;
import io.berth.impl.os.Mappings;
import io.berth.impl.support.Refusal;
import org.jspecify.annotations.Nullable;

/** Another backend's code under an alias. Whoever makes this keeps that from retiring. */
public record AliasCode(Code target) implements Code {
    @Override
    public Linker linker() {
        return target.linker();
    }

    @Override
    public void load() throws Refusal {
        target.load();
    }

    @Override
    public boolean isLoaded() {
        return target.isLoaded();
    }

    @Override
    public @Nullable Refusal failure() {
        return target.failure();
    }

    @Override
    public LossSignal lossSignal() {
        return target.lossSignal();
    }

    @Override
    public boolean has(String symbol) {
        return target.has(symbol);
    }

    @Override
    public Linkage link(Contract contract, GenerationContext context) {
        return target.link(contract, context);
    }

    @Override
    public @Nullable Catalogue catalogue() {
        return target.catalogue();
    }

    @Override
    public @Nullable Engine engine() {
        return target.engine();
    }

    @Override
    public Mappings mappings() {
        return target.mappings();
    }

    /** The target may outlive this, and call what it was given. */
    @Override
    public Retirement retire() {
        return new Retirement(null, true);
    }
}
