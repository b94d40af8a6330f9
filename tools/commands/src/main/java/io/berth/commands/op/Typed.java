package io.berth.commands.op;

import io.berth.api.op.DataType;
import io.berth.commands.tensor.Literal;
import org.jspecify.annotations.Nullable;

/** An operand that is a literal. Inside {@link Operand} it would be public, and this package is exported. */
record Typed(Literal literal) implements Operand {
    @Override
    public @Nullable DataType type() {
        return literal.type();
    }
}
