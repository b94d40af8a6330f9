package io.berth.call.op;

import io.berth.api.op.DataType;
import io.berth.call.tensor.Literal;
import org.jspecify.annotations.Nullable;

/** An operand that is a literal. */
record Typed(Literal literal) implements Operand {
    @Override
    public @Nullable DataType type() {
        return literal.type();
    }
}
