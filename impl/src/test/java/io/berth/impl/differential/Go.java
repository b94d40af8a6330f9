package io.berth.impl.differential;

import io.berth.api.Lease;
import java.util.List;
import java.util.function.LongUnaryOperator;

/** A runtime with its own threads, collector and signal handlers, which calls Java from goroutines. */
final class Go implements Questions {
    interface C {
        void version(byte[] text, int capacity);

        long total(LongUnaryOperator term, long count);

        int survivesNil();
    }

    @Override
    public List<?> ask(Lease lease) {
        C c = lease.bind(C.class);
        byte[] version = new byte[32];
        c.version(version, version.length);
        return List.of(Questions.text(version), c.total(i -> i * i, 8), c.survivesNil());
    }
}
