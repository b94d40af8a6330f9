package io.berth.impl.kind;

import io.berth.impl.serve.Code;
import io.berth.impl.serve.Retirement;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** Another name for one generation of another backend, its target. It has no file, and loads nothing. */
public record Alias(Served target) implements Kind {
    @Override
    public List<Served> dependencies() {
        return List.of(target);
    }

    @Override
    public Placement place(String name, Pipeline pipeline, BooleanSupplier wanted) {
        return target.placement();
    }

    @Override
    public Code open(Build build, Opening opening) {
        return target.code();
    }

    /** The target outlives this, and may call what it was given through it. A host survives a call of one that was freed. */
    @Override
    public Retirement retire(Code code) {
        return new Retirement(null, address -> !code.linker().memory().isRemote());
    }

    @Override
    public Optional<Served> standsFor() {
        return Optional.of(target);
    }
}
