package io.berth.impl.call.link;

import io.berth.impl.support.Handles;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.ref.WeakReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A stub that is freed when this is collected. The JVM holds the stub's handle strongly, so that holds this weakly. */
final class FfmUpcall implements Linker.Upcall {
    private static final MethodHandle RUN = Handles.ownStatic(
            MethodHandles.lookup(), "run", Object.class, WeakReference.class, Object.class, Object[].class);

    private final Function<Object[], @Nullable Object> target;
    private final MemorySegment stub;

    FfmUpcall(Signature signature, Function<Object[], @Nullable Object> target) {
        this.target = target;
        Object zero = signature.result() instanceof Scalar scalar ? scalar.zero() : null;
        MethodHandle handle = MethodHandles.insertArguments(RUN, 0, new WeakReference<>(this), zero)
                .asCollector(Object[].class, signature.parameters().size())
                .asType(signature.carriers());
        stub = java.lang.foreign.Linker.nativeLinker().upcallStub(handle, Layouts.of(signature), Arena.ofAuto());
    }

    static @Nullable Object run(WeakReference<FfmUpcall> self, @Nullable Object zero, Object[] arguments) {
        try {
            FfmUpcall upcall = self.get();
            return upcall == null ? zero : upcall.target.apply(arguments);
        } catch (VirtualMachineError exhausted) {
            // The target had no stack or heap left to report a failure with, and an exception here would end the JVM.
            return zero;
        }
    }

    @Override
    public long address() {
        return stub.address();
    }
}
