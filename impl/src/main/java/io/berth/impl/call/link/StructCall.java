package io.berth.impl.call.link;

import com.sun.jna.Native;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A call with structs by value, described straight to the libffi inside JNA, which knows the platform's rules. */
final class StructCall {
    // The codes of ffi_type.type, from ffi.h.
    private static final short VOID = 0;
    private static final short STRUCT = 13;

    private final long function;
    private final Signature signature;
    private final Memory memory;
    private final List<Long> descriptions = new ArrayList<>();
    private final int split;
    private final long callInterface;

    StructCall(long function, Signature signature, Memory memory) {
        this.function = function;
        this.signature = signature;
        this.memory = memory;
        Layout result = signature.result();
        long resultType = result == null ? type(1, 1, VOID, 0) : describe(result);
        List<Layout> passed = new ArrayList<>(signature.parameters());
        split = RegisterBug.parameterToSplit(signature);
        if (split >= 0) {
            passed.set(split, Scalar.DOUBLE);
            passed.add(split, Scalar.INT64);
        }
        List<Long> parameters = passed.stream().map(this::describe).toList();
        callInterface = Native.ffi_prep_cif(0, parameters.size(), resultType, terminated(parameters));
        descriptions.add(callInterface);
    }

    /** Takes the words of {@link Signature#handleType}. One block holds the arguments' addresses, the scalars and a scalar result. */
    long invoke(long[] words) {
        int first = signature.returnsStruct() ? 1 : 0;
        int count = words.length - first;
        int scalars = (count + 1) * Long.BYTES;
        int result = scalars + count * Long.BYTES;
        long block = allocate(result + Long.BYTES);
        try {
            ByteBuffer view = memory.view(block, result + Long.BYTES);
            for (int i = 0; i < count; i++) {
                long word = words[first + i];
                int cell = scalars + i * Long.BYTES;
                view.putLong(cell, word).putLong(signature.parameters().get(i) instanceof Scalar ? block + cell : word);
                if (i == split) {
                    view.putLong(word + Long.BYTES);
                }
            }
            Native.ffi_call(callInterface, function, first > 0 ? words[0] : block + result, block);
            return first > 0 ? words[0] : view.getLong(result);
        } finally {
            memory.free(block);
        }
    }

    void free() {
        descriptions.forEach(memory::free);
    }

    private long describe(Layout layout) {
        if (layout instanceof Scalar scalar) {
            return type(scalar.size(), scalar.alignment(), code(scalar), 0);
        }
        // libffi has no arrays; a struct of as many elements has the same layout and classes.
        List<Long> members = layout instanceof Layout.Repeated array
                ? Collections.nCopies(array.count(), describe(array.element()))
                : ((Layout.Struct) layout)
                        .members().stream().map(this::describe).toList();
        return type(layout.size(), layout.alignment(), STRUCT, terminated(members));
    }

    private static short code(Scalar scalar) {
        return switch (scalar) {
            case FLOAT -> 2;
            case DOUBLE -> 3;
            case INT8 -> 6;
            case INT16 -> 8;
            case INT32 -> 10;
            case INT64 -> 12;
            case POINTER -> 14;
        };
    }

    /** Writes an {@code ffi_type}. */
    private long type(long size, int alignment, short code, long elements) {
        int bytes = 3 * Long.BYTES;
        long address = allocate(bytes);
        descriptions.add(address);
        memory.view(address, bytes)
                .putLong(size)
                .putShort((short) alignment)
                .putShort(code)
                .putLong(2 * Long.BYTES, elements);
        return address;
    }

    private long terminated(List<Long> pointers) {
        int bytes = (pointers.size() + 1) * Long.BYTES;
        long address = allocate(bytes);
        descriptions.add(address);
        pointers.forEach(memory.view(address, bytes)::putLong);
        return address;
    }

    private long allocate(int bytes) {
        long address = memory.allocate(bytes);
        if (address == 0) {
            throw new OutOfMemoryError("malloc(" + bytes + ")");
        }
        return address;
    }
}
