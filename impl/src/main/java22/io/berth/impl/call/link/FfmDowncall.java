package io.berth.impl.call.link;

import static java.lang.invoke.MethodHandles.filterArguments;
import static java.lang.invoke.MethodType.methodType;

import io.berth.impl.support.Handles;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;

/** Turns FFM's handle for a signature into one of an address and words. */
final class FfmDowncall {
    private static final MethodHandle AT = Handles.ofStatic(
            MethodHandles.lookup(), MemorySegment.class, "ofAddress", methodType(MemorySegment.class, long.class));
    private static final MethodHandle IN_PLACE = Handles.ofStatic(
            MethodHandles.lookup(), ArrayArguments.class, "inPlace", methodType(MemorySegment.class, Object.class));

    private FfmDowncall() {}

    static MethodHandle of(Signature signature) {
        List<Linker.Option> options = new ArrayList<>();
        if (signature.isVariadic()) {
            options.add(Linker.Option.firstVariadicArg(signature.firstVariadic()));
        }
        if (signature.critical()) {
            options.add(Linker.Option.critical(true));
        }
        MethodHandle call = Words.inPlaceOfNumbers(
                Linker.nativeLinker().downcallHandle(descriptorOf(signature), options.toArray(Linker.Option[]::new)));
        MethodHandle[] arrays = signature.parameters().stream()
                .map(parameter -> parameter instanceof Layout.InPlace ? IN_PLACE : null)
                .toArray(MethodHandle[]::new);
        return filterArguments(filterArguments(call, 1, arrays), 0, AT);
    }

    static FunctionDescriptor descriptorOf(Signature signature) {
        MemoryLayout[] parameters =
                signature.parameters().stream().map(FfmDowncall::layoutOf).toArray(MemoryLayout[]::new);
        Layout result = signature.result();
        return result == null
                ? FunctionDescriptor.ofVoid(parameters)
                : FunctionDescriptor.of(layoutOf(result), parameters);
    }

    /** A pointer is a 64-bit integer, except where FFM is to take the address. */
    private static MemoryLayout layoutOf(Layout layout) {
        if (!(layout instanceof Scalar scalar)) {
            return ValueLayout.ADDRESS;
        }
        return switch (scalar) {
            case INT8 -> ValueLayout.JAVA_BYTE;
            case INT16 -> ValueLayout.JAVA_SHORT;
            case INT32 -> ValueLayout.JAVA_INT;
            case INT64, POINTER -> ValueLayout.JAVA_LONG;
            case FLOAT -> ValueLayout.JAVA_FLOAT;
            case DOUBLE -> ValueLayout.JAVA_DOUBLE;
        };
    }
}
