package io.berth.impl.call.link;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Links through the foreign function API.
 *
 * <p>Two kinds of call go to another linker. FFM would compile a stub for each list of variadic types, and it has a Java
 * parameter for each eight bytes of a struct, of which a method can take only so many.
 */
public final class FfmLinker implements Linker.Indirect {
    /** Well within the 255 slots of a method handle, where a word takes two. */
    private static final int MAX_WORDS = 64;

    private final Linker fallback;
    private final Runnable clearErrno;
    private final Memory memory = new FfmMemory();

    public FfmLinker(Linker fallback, Runnable clearErrno) {
        this.fallback = fallback;
        this.clearErrno = clearErrno;
    }

    @Override
    public boolean covers(Signature signature) {
        long words = signature.parameters().stream()
                .mapToLong(parameter -> Math.ceilDiv(parameter.size(), Long.BYTES))
                .sum();
        return !signature.variadic() && words <= MAX_WORDS;
    }

    @Override
    public MethodHandle link(Signature signature) {
        return FfmDowncall.of(signature, clearErrno);
    }

    @Override
    public Downcalls openDowncalls() {
        return new Downcalls() {
            private @Nullable Downcalls others;

            @Override
            public MethodHandle link(long address, Signature signature) {
                if (covers(signature)) {
                    return MethodHandles.insertArguments(FfmLinker.this.link(signature), 0, address);
                }
                if (others == null) {
                    others = fallback.openDowncalls();
                }
                return others.link(address, signature);
            }

            @Override
            public void close() {
                if (others != null) {
                    others.close();
                }
            }
        };
    }

    @Override
    public Upcall upcall(Signature signature, Function<Object[], @Nullable Object> target) {
        return new FfmUpcall(signature, target);
    }

    @Override
    public Memory memory() {
        return memory;
    }
}
