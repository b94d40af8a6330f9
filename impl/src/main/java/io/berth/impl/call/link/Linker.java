package io.berth.impl.call.link;

import java.lang.invoke.MethodHandle;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Crosses between Java and C. */
public interface Linker {
    /** Starts a set of downcalls that are given back together. */
    Downcalls openDowncalls();

    /**
     * Makes a C function of scalars that calls Java, on any thread.
     *
     * @param target takes and returns boxed carriers, and never throws
     */
    Upcall upcall(Signature signature, Function<Object[], @Nullable Object> target);

    Memory memory();

    /** A linker whose calls can take their address as an argument, so that one handle serves every generation. */
    interface Indirect extends Linker {
        boolean covers(Signature signature);

        /** Returns a handle like that of {@link Downcalls#link}, with the address before all else. It is never closed. */
        MethodHandle link(Signature signature);
    }

    /** Calls into C. */
    interface Downcalls extends AutoCloseable {
        /**
         * Returns a handle of the signature's {@linkplain Signature#carriers carriers}. If it is variadic, an
         * {@code Object[]} of {@code Integer}, {@code Long} and {@code Double} follows them. If it reads {@code errno},
         * an {@code int[]} to store that in comes last.
         */
        MethodHandle link(long address, Signature signature);

        /** Gives the handles back. None may be running, and none may run again. */
        @Override
        void close();
    }

    /** A C function pointer, valid while this object is reachable. */
    interface Upcall {
        long address();
    }
}
