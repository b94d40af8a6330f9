package io.berth.commands.op;

import io.berth.api.op.DataType;
import io.berth.commands.tensor.Literal;
import org.jspecify.annotations.Nullable;

/** An operand that is a literal. */
record Typed(Literal literal) implements Operand {
    @Override
    public @Nullable DataType type() {
        return literal.type();
    }
}
