package io.berth.impl.call.link;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;

/** Berth's layouts as FFM's. A pointer is a 64-bit integer, except where FFM is to take the address. */
final class Layouts {
    private Layouts() {}

    static FunctionDescriptor of(Signature signature) {
        MemoryLayout[] parameters = signature.parameters().stream()
                .map(parameter -> isCopied(parameter, signature) ? ValueLayout.JAVA_LONG : of(parameter))
                .toArray(MemoryLayout[]::new);
        Layout result = signature.result();
        return result == null ? FunctionDescriptor.ofVoid(parameters) : FunctionDescriptor.of(of(result), parameters);
    }

    static boolean isCopied(Layout parameter, Signature signature) {
        return parameter instanceof Layout.Contents && parameter.carrier().isArray() && !signature.critical();
    }

    private static MemoryLayout of(Layout layout) {
        return switch (layout) {
            case Scalar.INT8 -> ValueLayout.JAVA_BYTE;
            case Scalar.INT16 -> ValueLayout.JAVA_SHORT;
            case Scalar.INT32 -> ValueLayout.JAVA_INT;
            case Scalar.INT64, Scalar.POINTER -> ValueLayout.JAVA_LONG;
            case Scalar.FLOAT -> ValueLayout.JAVA_FLOAT;
            case Scalar.DOUBLE -> ValueLayout.JAVA_DOUBLE;
            case Layout.Contents contents -> ValueLayout.ADDRESS;
            case Layout.Repeated array -> MemoryLayout.sequenceLayout(array.count(), of(array.element()));
            case Layout.Struct struct -> padded(struct);
        };
    }

    private static MemoryLayout padded(Layout.Struct struct) {
        List<MemoryLayout> parts = new ArrayList<>();
        long end = 0;
        for (int i = 0; i < struct.members().size(); i++) {
            Layout member = struct.members().get(i);
            pad(parts, struct.offsets().get(i) - end);
            parts.add(of(member));
            end = struct.offsets().get(i) + member.size();
        }
        pad(parts, struct.size() - end);
        return MemoryLayout.structLayout(parts.toArray(MemoryLayout[]::new));
    }

    private static void pad(List<MemoryLayout> parts, long bytes) {
        if (bytes > 0) {
            parts.add(MemoryLayout.paddingLayout(bytes));
        }
    }
}
