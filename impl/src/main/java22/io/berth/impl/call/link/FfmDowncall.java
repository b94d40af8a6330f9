package io.berth.impl.call.link;

import static java.lang.invoke.MethodHandles.filterArguments;
import static java.lang.invoke.MethodHandles.insertArguments;
import static java.lang.invoke.MethodType.methodType;

import io.berth.impl.os.Platform;
import io.berth.impl.support.Handles;
import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.Buffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns FFM's handle for a signature into one of an address and the seam's carriers. */
final class FfmDowncall {
    /** What JNA reads on each platform. */
    private static final String ERRNO = Platform.current() == Platform.WINDOWS ? "GetLastError" : "errno";

    private static final long ERRNO_OFFSET =
            Linker.Option.captureStateLayout().byteOffset(MemoryLayout.PathElement.groupElement(ERRNO));

    private static final Memory MEMORY = new FfmMemory();
    private static final MethodHandle AT = find("at", MemorySegment.class, long.class);
    private static final MethodHandle IN_BUFFER = find("inBuffer", MemorySegment.class, Buffer.class);
    private static final MethodHandle WITH_STRUCT_RESULT =
            find("callForStruct", byte[].class, MethodHandle.class, long.class, Object[].class);
    private static final MethodHandle WITH_ERRNO = find(
            "callWithErrno", Object.class, MethodHandle.class, Runnable.class, long.class, Object[].class, int[].class);

    private FfmDowncall() {}

    static MethodHandle of(Signature signature, Runnable clearErrno) {
        List<Linker.Option> options = new ArrayList<>();
        if (signature.errno()) {
            options.add(Linker.Option.captureCallState(ERRNO));
        }
        if (signature.critical()) {
            options.add(Linker.Option.critical(true));
        }
        MethodHandle call =
                Linker.nativeLinker().downcallHandle(Layouts.of(signature), options.toArray(Linker.Option[]::new));
        call = filterArguments(call, 0, AT);
        List<Layout> parameters = signature.parameters();
        int count = parameters.size();
        int first = call.type().parameterCount() - count;
        for (int i = 0; i < count; i++) {
            call = takingCarrier(call, first + i, parameters.get(i), signature);
        }

        MethodType type = signature.carriers().insertParameterTypes(0, long.class);
        if (signature.result() instanceof Layout.Struct) {
            return WITH_STRUCT_RESULT
                    .bindTo(call.asSpreader(Object[].class, count))
                    .asCollector(Object[].class, count)
                    .asType(type);
        }
        if (signature.errno()) {
            MethodHandle boxed = call.asType(call.type().changeReturnType(Object.class));
            return insertArguments(WITH_ERRNO, 0, boxed.asSpreader(Object[].class, count), clearErrno)
                    .asCollector(1, Object[].class, count)
                    .asType(type.appendParameterTypes(int[].class));
        }
        return call;
    }

    private static MethodHandle takingCarrier(MethodHandle call, int position, Layout parameter, Signature signature) {
        Class<?> carrier = parameter.carrier();
        if (carrier.isPrimitive()) {
            return call;
        }
        if (Layouts.isCopied(parameter, signature)) {
            return CopyingCall.of(MEMORY, call, position, carrier);
        }
        MethodHandle segment = carrier.isArray() ? ArrayArguments.IN_PLACE : IN_BUFFER;
        return filterArguments(call, position, segment.asType(methodType(MemorySegment.class, carrier)));
    }

    static MemorySegment at(long address) {
        return MemorySegment.ofAddress(address);
    }

    static MemorySegment inBuffer(@Nullable Buffer buffer) {
        return buffer == null ? MemorySegment.NULL : MemorySegment.ofBuffer(buffer);
    }

    static byte[] callForStruct(MethodHandle call, long address, Object[] arguments) throws Throwable {
        try (Arena arena = Arena.ofConfined()) {
            return ((MemorySegment) call.invokeExact(address, (SegmentAllocator) arena, arguments))
                    .toArray(ValueLayout.JAVA_BYTE);
        }
    }

    static @Nullable Object callWithErrno(
            MethodHandle call, Runnable clear, long address, Object[] arguments, int[] errno) throws Throwable {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment state = arena.allocate(Linker.Option.captureStateLayout());
            clear.run();
            Object result = (Object) call.invokeExact(address, state, arguments);
            errno[0] = state.get(ValueLayout.JAVA_INT, ERRNO_OFFSET);
            return result;
        }
    }

    private static MethodHandle find(String name, Class<?> result, Class<?>... parameters) {
        return Handles.ownStatic(MethodHandles.lookup(), name, result, parameters);
    }
}
