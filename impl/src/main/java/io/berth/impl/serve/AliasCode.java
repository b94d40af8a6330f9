package io.berth.impl.serve;

import io.berth.api.op.Catalogue;
import io.berth.impl.call.bind.Contract;
import io.berth.impl.call.bind.GenerationContext;
import io.berth.impl.call.bind.Linkage;
import io.berth.impl.call.link.Linker;
import io.berth.impl.call.op.Engine;
import io.berth.impl.support.Refusal;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Another backend's generation under an alias. That generation cannot retire before this has. */
public final class AliasCode implements Code {
    private final Code target;
    private final Runnable release;

    private AliasCode(Code target, Runnable release) {
        this.target = target;
        this.release = release;
    }

    /** Returns nothing if the generation has been superseded. */
    public static Optional<Code> of(Generation generation) {
        return generation.hold().map(release -> new AliasCode(generation.code(), release));
    }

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
    public Linkage link(Contract contract, GenerationContext realm) {
        return target.link(contract, realm);
    }

    @Override
    public @Nullable Catalogue catalogue() {
        return target.catalogue();
    }

    @Override
    public @Nullable Engine engine() {
        return target.engine();
    }

    /** The target may outlive this, and call what it was given. */
    @Override
    public boolean retire() {
        release.run();
        return true;
    }
}
