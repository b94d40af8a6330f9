package io.berth.impl.call.link;

import static java.lang.invoke.MethodHandles.filterArguments;
import static java.lang.invoke.MethodHandles.filterReturnValue;
import static java.lang.invoke.MethodHandles.insertArguments;
import static java.lang.invoke.MethodType.methodType;

import io.berth.impl.support.Handles;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.ref.WeakReference;
import java.util.Collections;
import org.jspecify.annotations.Nullable;

/** A stub that is freed when this is collected. The JVM holds the stub's handle strongly, so that holds this weakly. */
final class FfmUpcall implements Linker.Upcall {
    private static final int USUAL = Linker.Target.USUAL_ARGUMENTS;
    private static final MethodType RUN = methodType(long.class, WeakReference.class)
            .appendParameterTypes(Collections.<Class<?>>nCopies(USUAL, long.class))
            .appendParameterTypes(long[].class);

    private final Linker.Target target;
    private final MemorySegment stub;

    FfmUpcall(Signature signature, Linker.Target target) {
        this.target = target;
        MethodType type = signature.carriers();
        int count = type.parameterCount();
        MethodHandle run = Handles.ofStatic(MethodHandles.lookup(), FfmUpcall.class, "run", RUN)
                .bindTo(new WeakReference<>(this));
        run = count > USUAL
                ? run.asCollector(long[].class, count - USUAL)
                : insertArguments(
                        insertArguments(run, USUAL, new Object[1]),
                        count,
                        Collections.nCopies(USUAL - count, 0L).toArray());
        run = filterArguments(
                run, 0, type.parameterList().stream().map(Words::of).toArray(MethodHandle[]::new));
        run = type.returnType() == void.class ? run.asType(type) : filterReturnValue(run, Words.to(type.returnType()));
        stub = java.lang.foreign.Linker.nativeLinker()
                .upcallStub(run, FfmDowncall.descriptorOf(signature), Arena.ofAuto());
    }

    static long run(
            WeakReference<FfmUpcall> self, long a, long b, long c, long d, long e, long f, long @Nullable [] more) {
        try {
            FfmUpcall upcall = self.get();
            return upcall == null ? 0 : upcall.target.run(a, b, c, d, e, f, more);
        } catch (VirtualMachineError exhausted) {
            // An exception here would end the JVM.
            return 0;
        }
    }

    @Override
    public long address() {
        return stub.address();
    }
}
